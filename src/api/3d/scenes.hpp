#pragma once

#include <shared_mutex>

#include "api/boundary.hpp"
#include "rushlight/c/scene.h"
#include "rushlight/demos.hpp"

namespace rushlight::c {

struct SharedScene {
  Demo demo;
  std::shared_mutex mutex;
};

Registry<rush_scene, SharedScene>& scenes();

rush_result look_at_scene(rush_scene scene, auto work) {
  return with_locked<std::shared_lock>(scenes(), scene, [&](const SharedScene& shared) { work(shared.demo.scene); });
}

rush_result edit_scene(rush_scene scene, auto work) {
  return with_locked<std::unique_lock>(scenes(), scene, [&](SharedScene& shared) { work(shared.demo.scene); });
}

}  // namespace rushlight::c
