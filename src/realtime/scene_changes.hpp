#pragma once

#include "gpu_scene/world.hpp"
#include "realtime/shared.h"
#include "view/backend.hpp"

namespace rushlight::realtime {

/// How long ago a view last saw its scene change. Histories are longer, and less suspicious, where nothing has.
class SceneChanges {
 public:
  /// Call it once in each frame. What came before a still is no change.
  void update(const World& world, const Job& job);

  /// Whether light may still be settling after an edit of a light.
  bool follow_a_light_edit() const { return frames_since_light_edit_ < frames_to_settle; }
  /// The same for lights, materials, textures and settings, which can change the light of a whole room at once.
  bool follow_a_relighting() const { return frames_since_relighting_ < frames_to_settle; }
  /// The same for objects too.
  bool follow_any_edit() const { return frames_since_any_edit_ < frames_to_settle; }

 private:
  static constexpr int frames_to_settle = 20;

  int frames_since_light_edit_ = 0, frames_since_relighting_ = 0, frames_since_any_edit_ = 0;
  ChangeCursor lights_, textures_, materials_;
  Affine camera_;
  SettingValues settings_;
};

}  // namespace rushlight::realtime
