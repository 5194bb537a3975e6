#pragma once

#include <numeric>

#include "gpu_scene/world.hpp"

namespace rushlight::gpu_scene {

/// One reader's place among the changes of a world's instances.
class ChangedSlots {
 public:
  /// Those that changed since the last call, and at the first call all.
  std::vector<std::uint32_t> take(WorldCopy& world, const SceneData& scene) {
    std::vector<std::uint32_t> slots(changes_ ? 0 : scene.objects.capacity());
    std::iota(slots.begin(), slots.end(), 0);
    if (!changes_) changes_ = world.instances.watch();
    for (const InstanceChange& change : changes_->all()) slots.push_back(change.slot);
    changes_->clear();
    return slots;
  }

 private:
  std::shared_ptr<InstanceChanges> changes_;
};

}  // namespace rushlight::gpu_scene
