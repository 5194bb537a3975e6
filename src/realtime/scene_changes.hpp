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

  /// Whether light may still be settling after an edit of a light, a material, a texture or a setting.
  bool follow_a_relighting() const { return frames_since_relighting_ < frames_to_settle; }
  /// Whether it may be after any edit, of objects too.
  bool follow_any_edit() const { return frames_since_any_edit_ < frames_to_settle; }

  /// Whether one has just ended a calm, as when a lamp is switched or a door slams.
  bool follow_a_sudden_edit() const {
    return (follow_a_relighting() && frames_since_steady_light_ < sudden_frames) ||
           (follow_any_edit() && frames_since_calm_ < sudden_frames);
  }

 private:
  static constexpr int frames_to_settle = 20, sudden_frames = 6;

  int frames_since_calm_ = 0, frames_since_steady_light_ = 0;
  int frames_since_relighting_ = 0, frames_since_any_edit_ = 0;
  ChangeCursor lights_, textures_, materials_, decals_;
  Affine camera_;
  double time_ = 0;
  SettingValues settings_;
};

}  // namespace rushlight::realtime
