#pragma once

#include <vector>

#include "gpu_scene/records.h"
#include "rushlight/mesh.hpp"

namespace rushlight::gpu_scene {

/// A mesh in the GPU's format. Places count from the start of `words`.
struct PackedMesh {
  MeshLayout layout{};
  RigLayout rig{};
  std::vector<Meshlet> meshlets;
  std::vector<std::uint32_t> words;
  vec4 sphere{0};
  std::vector<std::uint32_t> vertices;  ///< The mesh's own, for each of the meshlets'.
  std::vector<uvec4> triangles;         ///< Three of the mesh's own vertices, and the id less the first.

  /// Makes the places count from the starts of the heaps.
  void move_to(std::uint32_t first_meshlet, std::uint32_t first_word);
};

PackedMesh pack_mesh(const Mesh& mesh);

}  // namespace rushlight::gpu_scene
