#pragma once

#include "realtime/paths/paths.hpp"

// See records.h.
namespace rushlight::realtime {

/// Whether rays can draw all that this still would show if it were rasterised. If not, it is left to add_rounds().
bool suits_ray_casting(const Job& job);
bool suits_ray_casting(const World& world, const Lights& lights);

/// The images have a layer for each camera. `unlit` may be none.
struct CastLight {
  gpu::ImageId light, unlit;
  gpu::BufferId histograms;
};

/// The cameras have the job's size, and the scene is placed round its camera.
CastLight add_cast_light(gpu::FrameGraph& graph, const Job& job, const Bounces& bounces,
                         std::span<const Projection> cameras);

/// With those that fill its last tiles.
std::size_t cast_pixels_of(Size size);

/// About the most that add_cast_light() and the passes after it take for a pixel.
inline constexpr std::size_t cast_bytes_per_pixel = 800;

}  // namespace rushlight::realtime
