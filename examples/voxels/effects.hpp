#pragma once

#include <deque>

#include <rushlight/scene.hpp>

#include "blocks.hpp"

namespace voxels {

/// Smoke and sparks that rise from lava.
class Fumes {
 public:
  explicit Fumes(Scene& scene);

  void show(std::span<const Cell> vents, double seconds);

 private:
  Scene& scene_;
  BillboardsId smoke_, sparks_;
};

/// Cracks in the blocks round those that were last dug.
class Cracks {
 public:
  explicit Cracks(Scene& scene);

  /// `before` is the cell that the blow came from.
  void add(Cell block, Cell before);

 private:
  Scene& scene_;
  MaterialId material_;
  std::deque<DecalId> decals_;
};

}  // namespace voxels
