#pragma once

#include "gpu_scene/lights/lights.hpp"
#include "realtime/view.hpp"

namespace rushlight::realtime {

/// The sphere and rectangle lights that each coarse tile of a view may see. Shaders read it through seen_lamps.glsl.
struct SeenLamps {
  gpu::BufferId slots, bounds, masks;
  std::uint32_t count = 0;

  void declare(gpu::Pass& pass) const { pass.read(slots, bounds, masks); }
};

SeenLamps add_seen_lamps(gpu::FrameGraph& graph, const Lights& lights, const View& view);

}  // namespace rushlight::realtime
