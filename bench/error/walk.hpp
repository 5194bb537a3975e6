#pragma once

#include "rushlight/demos.hpp"
#include "rushlight/renderer.hpp"

namespace rushlight::bench {

/// The scale of a view: the median of a depth buffer, background aside. 1 m if it shows nothing.
double median_depth(const Image& depth);
/// The least depth in the middle third of the picture, each way. Infinite if only background is there.
double room_ahead(const Image& depth);

/// Whether the scene's first camera moves by itself from the start.
bool camera_moves(Demo& demo);

/// Gives the demo a camera that walks and turns at a steady pace, and arrives at `goal` after `seconds`. So the judged
/// view is the one that the scene's author chose, and its reference serves a walk of any length.
void add_walk(Demo& demo, const Camera& goal, Size size, double seconds);

}  // namespace rushlight::bench
