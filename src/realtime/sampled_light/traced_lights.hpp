#pragma once

#include "gpu_scene/lights/light_tree.hpp"
#include "gpu_scene/rays/ray_service.hpp"
#include "realtime/shared.h"

namespace rushlight::realtime {

/// The lights that are sampled, and shadowed by rays: the lamps and suns that have no maps, and emissive triangles.
struct TracedLights {
  const World& world;
  Lights lights;
  LightTree tree;
  std::optional<Trees> trees;  ///< None with shadows off.
};

}  // namespace rushlight::realtime
