#pragma once

#include "gpu_scene/lights/lights.hpp"
#include "realtime/surfaces/surfaces.hpp"

// One bounce that shows within the frame, from reflective shadow maps (Dachsbacher and Stamminger 2005).
namespace rushlight::realtime {

/// The patches that one light shines on, as small lights of their own.
struct ReflectiveShadowMap {
  std::uint32_t slot;
  gpu::BufferId patches;
};

/// Draws a map for each of the few spots and suns that matter most, those on the camera first.
std::vector<ReflectiveShadowMap> add_reflective_shadow_maps(gpu::FrameGraph& graph, const World& world,
                                                            Rasterizer rasterizer, const Job& job,
                                                            const Lights& lights);

/// Adds the patches' light, with no shadows, to GatheredLight::indirect_light. If that is none, it returns a new one.
gpu::ImageId add_patch_light(gpu::FrameGraph& graph, std::span<const ReflectiveShadowMap> reflective_maps,
                             const Surfaces& surfaces, Quality quality, gpu::ImageId gathered);

}  // namespace rushlight::realtime
