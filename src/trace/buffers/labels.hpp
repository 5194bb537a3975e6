#pragma once

#include "trace/lights/lights.hpp"
#include "view/backend.hpp"

namespace rushlight::trace {

/// Adds the buffers that the job wants of what the centre of each pixel sees: the labels, and the views of the tree.
void draw_labels(const World& world, const Lights& lights, const Job& job, FrameResult& result);

}  // namespace rushlight::trace
