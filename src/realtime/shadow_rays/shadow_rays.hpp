#pragma once

#include "gpu_scene/rays/ray_service.hpp"
#include "realtime/shared.h"

namespace rushlight::realtime {

/// A list of shadow rays, which one pass fills through shadow_rays.glsl. Each ray names the place of its result.
struct ShadowRays {
  gpu::BufferId stream, rays, results;

  /// With room for a ray to each of so many results.
  ShadowRays(gpu::FrameGraph& graph, std::size_t count);

  void declare(gpu::Pass& pass) const { pass.write(stream, rays, results); }
};

/// Gives each ray's result the light that gets along it. Other results stay as they are.
void add_shadow_tracing(gpu::FrameGraph& graph, const World& world, const Trees& trees, const ShadowRays& list);

}  // namespace rushlight::realtime
