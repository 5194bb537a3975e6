#pragma once

#include "gpu_scene/backdrop/mattes.hpp"
#include "realtime/exposure/subjects.hpp"

namespace rushlight::realtime {

/// Takes what comes straight from unlit surfaces out of Surfaces::light, and returns it: it is not to be exposed.
gpu::ImageId add_unlit_split(gpu::FrameGraph& graph, const Subjects& subjects);
/// Their sum.
gpu::ImageId add_unlit_join(gpu::FrameGraph& graph, gpu::ImageId lit, gpu::ImageId unlit);

/// The finished 8-bit picture. `unlit` and `bloom` may be none.
gpu::ImageId add_tone_mapping(gpu::FrameGraph& graph, gpu::ImageId light, gpu::ImageId unlit, gpu::ImageId bloom,
                              gpu::BufferId exposure, const std::optional<DeviceMattes>& mattes,
                              const SettingValues& settings);

}  // namespace rushlight::realtime
