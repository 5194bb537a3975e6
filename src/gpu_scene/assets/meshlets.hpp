#pragma once

#include <span>
#include <vector>

#include "core/math.hpp"
#include "gpu_scene/records.h"
#include "rushlight/mesh.hpp"

namespace rushlight::gpu_scene {

/// A mesh's triangles, in meshlets.
struct MeshletCut {
  std::vector<Meshlet> meshlets;        ///< Their `triangles` are places in `corners`. A draft's have no bounds.
  std::vector<std::uint32_t> corners;   ///< As Meshlet::triangles has them.
  std::vector<std::uint32_t> vertices;  ///< The mesh's own, for each of the meshlets'.
  std::vector<uvec4> triangles;         ///< Three of the mesh's own vertices, and the id less the first.
  vec4 sphere{0};
  bool is_draft = false;
};

/// Into meshlets that are small and face one way, for culling.
MeshletCut cut_compactly(const Mesh& mesh);
/// A draft, which takes the triangles as they come. `bounds` holds them.
MeshletCut cut_in_order(const Mesh& mesh, const Aabb& bounds);

/// Fills `meshlets`, for a mesh whose words begin at `first_word`.
void write_meshlets(const Mesh& mesh, const MeshletCut& cut, std::uint32_t first_word, std::span<Meshlet> meshlets);

}  // namespace rushlight::gpu_scene
