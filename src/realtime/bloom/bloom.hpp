#pragma once

#include "gpu/frame_graph.hpp"

namespace rushlight::realtime {

/// The share of all light that the lens scatters. It is taken from the sharp picture, so that none is added.
inline constexpr float bloom_share = 0.03f;

/// The light with a wide, peaked blur, at a quarter of its size.
gpu::ImageId add_bloom(gpu::FrameGraph& graph, gpu::ImageId light);

}  // namespace rushlight::realtime
