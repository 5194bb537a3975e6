#pragma once

#include <shared_mutex>

#include "api/flat_links.hpp"

// The 2D scenes behind the C API's handles, and the ways to reach one.
namespace rushlight::c {

struct SharedLevel {
  flat::Level level;
  std::vector<std::string> files;  ///< The level's, in UTF-8.
  std::shared_mutex mutex;
};

Registry<rush_flat_scene, SharedLevel>& levels();

rush_result look_at_level(rush_flat_scene scene, auto work) {
  return with_locked<std::shared_lock>(levels(), scene, [&](const SharedLevel& shared) { work(shared.level); });
}

rush_result edit_level(rush_flat_scene scene, auto work) {
  return with_locked<std::unique_lock>(levels(), scene, [&](SharedLevel& shared) { work(shared.level.scene); });
}

}  // namespace rushlight::c
