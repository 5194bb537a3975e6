#pragma once

#include <map>

#include "gpu/device_arrays.hpp"
#include "realtime/lights/records.h"
#include "realtime/view.h"
#include "scene/scene_data.hpp"

namespace rushlight::realtime {

/// The scene's lights in this frame's graph. Shaders take it as `Lights` (lights.glsl).
struct Lights {
  gpu::BufferId lamps, placed, suns;
  gpu::BufferId bounds;  ///< A sphere for each lamp; of radius 0 in an empty slot.
  std::uint32_t slots = 0;

  void declare(gpu::Pass& pass) const { pass.read(lamps, placed, suns); }
};

/// Keeps a copy of one scene's lights on the GPU.
class LightsCopy {
 public:
  Lights follow(gpu::FrameGraph& graph, const SceneData& scene, const View& view, float scale);

 private:
  ChangeCursor cursor_;
  gpu::DeviceTable<Lamp> lamps_;
  std::map<std::uint32_t, Sun> suns_;
};

}  // namespace rushlight::realtime
