#pragma once

#include "gpu/frame_graph.hpp"

namespace rushlight::realtime {

/// Ever smaller copies of the light, from half its size down, as the levels of one image (light_pyramid.glsl).
gpu::ImageId add_light_pyramid(gpu::FrameGraph& graph, gpu::ImageId light);

}  // namespace rushlight::realtime
