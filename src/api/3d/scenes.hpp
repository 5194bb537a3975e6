#pragma once

#include <shared_mutex>

#include "api/boundary.hpp"
#include "rushlight/c/scene.h"
#include "rushlight/demos.hpp"

namespace rushlight::c {

struct SharedScene {
  const Scene& scene() const { return snapshot ? *snapshot : demo.scene; }
  /// Throws Error for a snapshot.
  Demo& to_edit() {
    if (snapshot) fail(ErrorCode::invalid_argument, "a snapshot cannot be edited; edit the scene that it was taken of");
    return demo;
  }

  Demo demo;
  std::shared_ptr<const Scene> snapshot;  ///< In its place.
  std::shared_mutex mutex;
};

Registry<rush_scene, SharedScene>& scenes();

rush_result look_at_scene(rush_scene scene, auto work) {
  return with_locked<std::shared_lock>(scenes(), scene, [&](const SharedScene& shared) { work(shared.scene()); });
}

rush_result edit_scene(rush_scene scene, auto work) {
  return with_locked<std::unique_lock>(scenes(), scene, [&](SharedScene& shared) { work(shared.to_edit().scene); });
}

}  // namespace rushlight::c
