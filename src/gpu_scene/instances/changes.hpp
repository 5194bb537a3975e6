#pragma once

#include <span>

#include "gpu_scene/shared.h"
#include "scene/scene_data.hpp"

namespace rushlight::gpu_scene {

/// An instance that has changed, as it was before.
struct InstanceChange {
  std::uint32_t slot;
  std::uint32_t generation;  ///< 0 if the slot drew nothing.
  std::uint32_t flags;
  bool new_mesh;
  bool new_opacity;    ///< Whether its material may now stop other light.
  bool is_only_recut;  ///< Its triangles have other ids, and it looks the same.
  mat3 linear;
  dvec3 position;
  Aabb bounds;
  std::shared_ptr<const Pose> pose;
  std::shared_ptr<const Mesh> mesh;  ///< Only with `new_mesh`.
};

/// The instances that changed since one reader last cleared it, each as that reader last saw it.
class InstanceChanges {
 public:
  void add(const InstanceChange& change) {
    if (change.slot >= places_.size()) places_.resize(change.slot + 1, ABSENT);
    std::uint32_t& place = places_[change.slot];
    if (place == ABSENT) {
      place = static_cast<std::uint32_t>(changes_.size());
      changes_.push_back(change);
    }
    if (!changes_[place].new_mesh) changes_[place].mesh = change.mesh;
    changes_[place].new_mesh |= change.new_mesh;
    changes_[place].new_opacity |= change.new_opacity;
    changes_[place].is_only_recut &= change.is_only_recut;
  }

  std::span<const InstanceChange> all() const { return changes_; }

  void clear() {
    for (const InstanceChange& change : changes_) places_[change.slot] = ABSENT;
    changes_.clear();
  }

 private:
  std::vector<InstanceChange> changes_;
  std::vector<std::uint32_t> places_;  ///< By slot.
};

}  // namespace rushlight::gpu_scene
