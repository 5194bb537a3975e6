#pragma once

#include "realtime/surfaces/surfaces.hpp"

namespace rushlight::realtime {

/// The share of the sky that each surface sees past the others in the picture, weighted by the cosine.
gpu::ImageId add_occlusion(gpu::FrameGraph& graph, const Surfaces& surfaces, const SettingValues& settings);

}  // namespace rushlight::realtime
