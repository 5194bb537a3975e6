#pragma once

#include <rushlight/scene.hpp>

#include "mesher.hpp"

namespace voxels {

/// Keeps the chunks round the player in a scene.
class Landscape {
 public:
  /// It shows `reach` chunks on each side of the player's.
  Landscape(Scene& scene, int reach);

  void set(Cell cell, Block block);
  /// Shows the edits, drops the chunks that are out of reach, and adds up to so many that have come within it.
  void follow(Point player, int most_added);

  /// Those of the nine nearest chunks.
  std::vector<Cell> vents_near(Point player) const;

  Terrain terrain;

 private:
  struct Shown {
    ObjectId root;
    std::array<MeshId, surface_count> meshes;
    std::map<Cell, LightId> torches;
    std::vector<Cell> vents;
  };

  void add(Column column);
  void remesh(Column column);

  Scene& scene_;
  int reach_;
  std::array<MaterialId, surface_count> materials_;
  std::map<Column, Shown> shown_;
  std::set<Column> edited_;
};

}  // namespace voxels
