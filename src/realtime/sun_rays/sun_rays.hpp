#pragma once

#include "gpu_scene/lights/lights.hpp"
#include "realtime/shadow_rays/shadow_rays.hpp"
#include "realtime/shadows/shadows.hpp"
#include "realtime/surfaces/surfaces.hpp"

namespace rushlight::realtime {

/// Whether add_sun_rays() has anything to do.
inline bool needs_sun_rays(const Shadows& shadows) {
  return shadows.casting_suns > 0 && shadows.sun_rays_start;
}

/// The shadows of the clustered suns on opaque surfaces, by one ray for each pixel and a few more in penumbras. It
/// needs no denoiser and has no history. Returns a word for each sun and pixel, which shaders read through
/// sun_rays.glsl.
gpu::BufferId add_sun_rays(gpu::FrameGraph& graph, const Job& job, const World& world, const Trees& trees,
                           const Surfaces& surfaces, const Lights& clustered, const Shadows& shadows);

}  // namespace rushlight::realtime
