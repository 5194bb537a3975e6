#pragma once

#include "gpu_scene/lights/lights.hpp"
#include "realtime/shadows/shadows.hpp"

namespace rushlight::realtime {

inline std::uint32_t sun_count(const Lights& lights) {
  return static_cast<std::uint32_t>(lights.suns.bytes / sizeof(Sun));
}

/// A frame's lights, by how they are shadowed. One that is passing from maps to rays or back is in both parts, with
/// shares of its strength that add up to 1.
struct LightSplit {
  /// A compact list: the lights that Shadows names, in its order. In place of its slot, a sun has its first cascade.
  Lights clustered;
  /// The scene's slot of each clustered lamp. Empty if `clustered` is the scene's own list, as it is with no shadows.
  std::vector<std::uint32_t> clustered_slots;
  /// The rest, for rays. Lamps keep their slots, and `placed` has what is left of their strength.
  Lights traced;
  bool traces_lamps = false;  ///< If not, no traced lamp reaches into the view.
  bool traces_suns = false;
};

LightSplit add_light_split(gpu::FrameGraph& graph, const Job& job, const Lights& lights, const Shadows& shadows);

}  // namespace rushlight::realtime
