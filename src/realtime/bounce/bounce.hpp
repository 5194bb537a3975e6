#pragma once

#include "realtime/indirect/records.h"
#include "realtime/lights/lights.hpp"
#include "realtime/surfaces/surfaces.hpp"

// One bounce that shows within the frame, from reflective shadow maps (Dachsbacher and Stamminger 2005).
namespace rushlight::realtime {

/// The patches that one light shines on, as small lights of their own.
struct Bouncer {
  std::uint32_t slot;
  gpu::BufferId patches;
};

/// Draws a map for each of the few lights that matter most: those on the camera, and with `indirect.bounces=1` also
/// other spots and the sun.
std::vector<Bouncer> add_bouncers(gpu::FrameGraph& graph, const World& world, Rasterizer rasterizer, const Job& job,
                                  const Lights& lights);

struct Probes {
  gpu::BufferId buffer;
  ProbeGrid grid;

  Size size() const { return {grid.size.x, grid.size.y}; }
};

/// Adds the patches' light to the probes, with no shadows.
void add_bounce(gpu::FrameGraph& graph, const Bouncer& bouncer, const Probes& probes);

}  // namespace rushlight::realtime
