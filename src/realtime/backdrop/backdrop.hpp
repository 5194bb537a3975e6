#pragma once

#include "gpu_scene/backdrop/mattes.hpp"
#include "realtime/environment/sky.hpp"

namespace rushlight::realtime {

/// The ground's shadow, and how much of the backdrop shows in each pixel. None if the job has neither.
std::optional<DeviceMattes> add_backdrop(gpu::FrameGraph& graph, const Job& job, const World& world, const Sky& sky,
                                         std::function<Trees()> trees);

/// The `light` buffer, with that shadow.
gpu::ImageId add_ground(gpu::FrameGraph& graph, gpu::ImageId light, const DeviceMattes& mattes);

}  // namespace rushlight::realtime
