#pragma once

#include "scene/puppet.hpp"

namespace rushlight {

/// Poses a puppet at moments between two states of a scene, or a little outside them. What clips drive follows the
/// clock. What a script has changed goes evenly from one state to the other: the transforms of objects and fogs, morph
/// weights, vertices, and the places and directions of lights. All else stays as in the first.
class InBetween {
 public:
  /// With no `next`, only the clock moves, by `seconds`. All three must outlive it. It leaves the puppet as `now`.
  InBetween(Puppet& puppet, const SceneData& now, const SceneData* next, double seconds);

  bool moves() const;
  /// 0 is exactly the first state, and 1 the next.
  void pose(double share);

 private:
  void find_scripted_objects(const SceneData& state);
  void find_other_changes();

  Puppet& puppet_;
  const SceneData &now_, &next_;
  double clock_step_;
  std::set<std::uint32_t> objects_, rigs_;  ///< The slots of those that do not follow the clock.
  std::vector<MeshId> meshes_;
  std::vector<LightId> lights_;
  std::vector<FogId> fogs_;
};

}  // namespace rushlight
