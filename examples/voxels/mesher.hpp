#pragma once

#include <set>

#include <rushlight/mesh.hpp>

#include "terrain.hpp"

namespace voxels {

/// Above the floor of its cell.
inline constexpr float flame_height = 0.7f;

/// In the chunk's own space.
struct ChunkShape {
  std::array<Mesh, surface_count> meshes;
  std::set<Cell> torches;
  std::vector<Cell> vents;  ///< Blocks of lava that smoke.
};

ChunkShape mesh_chunk(Terrain& terrain, Column column);

}  // namespace voxels
