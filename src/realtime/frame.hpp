#pragma once

#include "realtime/environment/sky.hpp"
#include "realtime/finish/finish.hpp"
#include "realtime/lights/lights.hpp"
#include "realtime/outputs.hpp"
#include "realtime/visibility/visibility.hpp"

namespace rushlight::realtime {

/// What lasts from one frame of a scene to the next.
struct SceneState {
  WorldCopy world;
  LightsCopy lights;
  SeenBefore seen;
  Exposure exposure;
};

/// Adds every pass of one frame.
void add_frame(gpu::FrameGraph& graph, SceneState& state, SkyFilter& sky_filter, const Job& job, Outputs& outputs);

}  // namespace rushlight::realtime
