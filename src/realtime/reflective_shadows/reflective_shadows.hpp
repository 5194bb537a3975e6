#pragma once

#include "gpu_scene/lights/lights.hpp"
#include "realtime/indirect/records.h"
#include "realtime/surfaces/surfaces.hpp"

// One bounce that shows within the frame, from reflective shadow maps (Dachsbacher and Stamminger 2005).
namespace rushlight::realtime {

/// The patches that one light shines on, as small lights of their own.
struct ReflectiveShadowMap {
  std::uint32_t slot;
  gpu::BufferId patches;
};

/// Draws a map for each of the few lights that matter most: those on the camera, and with `indirect.bounces=1` also
/// other spots and the sun.
std::vector<ReflectiveShadowMap> add_reflective_shadow_maps(gpu::FrameGraph& graph, const World& world,
                                                            Rasterizer rasterizer, const Job& job,
                                                            const Lights& lights);

struct Probes {
  gpu::BufferId buffer;
  ProbeGrid grid;

  Size size() const { return {grid.size.x, grid.size.y}; }
};

/// Adds the patches' light to the probes, with no shadows.
void add_patch_light(gpu::FrameGraph& graph, const ReflectiveShadowMap& reflective_map, const Probes& probes);

}  // namespace rushlight::realtime
