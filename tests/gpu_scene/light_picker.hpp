#pragma once

#include "gpu_scene/lights/light_tree.hpp"

namespace rushlight::gpu_scene {

/// What read_emitter_node() gives.
struct TreeEntry {
  vec3 low, high, intensity, axis;
  float range, cos_reach;
  std::uint32_t kind, link, is_new, has_changed;

  bool is_leaf() const { return kind <= LIGHT_TRIANGLE; }
};

/// The nodes that can be reached, by their paths: a 1, and then a bit for each step from the root.
using TreeByPath = std::map<std::uint64_t, TreeEntry>;

struct Receiver {
  vec3 position;  ///< From the camera.
  vec3 normal;    ///< Zero for all round.
};

/// Of the red lux at a receiver.
struct LuxEstimate {
  double mean = 0, deviation = 0;  ///< The deviation is that of one sample.
  double dark_share = 0;           ///< Of the samples.
};

/// Follows a scene's light tree on the GPU as a renderer does. Each call is a frame.
class LightPicker {
 public:
  TreeByPath read(const Scene& scene);
  std::vector<LuxEstimate> estimate(const Scene& scene, const std::vector<Receiver>& receivers, std::uint32_t samples);

  dvec3 camera{0};
  std::uint32_t view = 0;
  bool is_still = false;
  LightTree tree;  ///< Of the last frame.

 private:
  void update(const Scene& scene);

  WorldCopy world_;
  WorldCursor cursor_;
  LightsCopy lights_copy_;
  LightTreeCopy tree_copy_;
  Lights lights_;
};

}  // namespace rushlight::gpu_scene
