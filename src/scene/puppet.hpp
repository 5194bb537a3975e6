#pragma once

#include "scene/scene_data.hpp"

namespace rushlight {

/// A renderer's own copy of a scene, which it may pose at other moments: the scene itself is only ever read. It is one
/// scene with one log of changes, whichever of that scene's snapshots it stands for.
class Puppet {
 public:
  /// With `has_exact_spheres` off, every sphere is its triangles, as in real time.
  explicit Puppet(bool has_exact_spheres = true) : has_exact_spheres_(has_exact_spheres) {}

  /// Takes all that renderers read, at a cost that follows what differs. `source` is always of one lineage.
  void imitate(const SceneData& source);
  /// The same, and all that posing needs. It visits every object.
  void imitate_for_posing(const SceneData& source);

  Scene& scene() { return scene_; }
  const SceneData& data() const { return SceneData::of(scene_); }

 private:
  Scene scene_;
  bool has_exact_spheres_;
  MirrorCursor meshes_, textures_, materials_, shaders_, objects_, lights_, profiles_, fogs_, decals_, billboards_,
      cameras_, models_;
};

}  // namespace rushlight
