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
  /// A compact list: the lights with maps, in the order of Shadows, and then those that cast no shadow. In place of its
  /// slot, a sun has its first cascade.
  Lights clustered;
  /// The scene's slot of each clustered lamp. Empty if `clustered` is the scene's own list, as it is with no shadows.
  std::vector<std::uint32_t> clustered_slots;
  /// The rest, for rays. Lamps keep their slots, and `placed` has what is left of their strength.
  Lights traced;
  bool traces_lamps = false;  ///< If not, no traced lamp reaches into the view.
  bool traces_suns = false;
};

/// Follows which of a scene's lights cast no shadow.
class LightSplitter {
 public:
  LightSplit update(gpu::FrameGraph& graph, const Job& job, const Lights& lights, const Shadows& shadows);

 private:
  void follow(const SceneData& scene);
  void split_lamps(gpu::FrameGraph& graph, const Job& job, const Shadows& shadows, LightSplit& split) const;
  void split_suns(gpu::FrameGraph& graph, const Job& job, const Shadows& shadows, LightSplit& split) const;

  ChangeCursor cursor_;
  std::set<std::uint32_t> unshadowed_lamps_, unshadowed_suns_;
};

}  // namespace rushlight::realtime
