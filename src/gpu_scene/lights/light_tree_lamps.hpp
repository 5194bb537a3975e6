#pragma once

#include "gpu_scene/lights/light_tree_shape.hpp"
#include "scene/scene_data.hpp"

namespace rushlight::gpu_scene {

/// Keeps a leaf of the light tree for each of a scene's lamps, dark ones too.
class TreeLamps {
 public:
  bool has_missed_changes(const SceneData& scene) const { return scene.lights.changed_since(cursor_); }
  /// Where many lamps move, one that has strayed is found some frames later.
  void update(const SceneData& scene, LightTreeShape& shape);
  std::uint32_t count() const { return count_; }

 private:
  struct Tracked {
    std::uint32_t item = ABSENT;
    std::uint32_t generation = 0;
  };

  void look_at(const SceneData& scene, std::uint32_t slot, LightTreeShape& shape);

  ChangeCursor cursor_;
  std::vector<Tracked> lamps_;
  std::uint32_t count_ = 0;
  std::uint32_t turn_ = 0, next_patrolled_ = 0;
  std::size_t unpatrolled_ = 0;  ///< How many slots may have changed unseen.
};

}  // namespace rushlight::gpu_scene
