#pragma once

#include "gpu_scene/assets/meshlets.hpp"

// A mesh in the heap of words: its meshlets' triangles, then each attribute in the order of their vertices.
namespace rushlight::gpu_scene {

struct MeshWords {
  MeshLayout layout;
  RigLayout rig;
  std::size_t count;
};

/// Where each part lies, if the mesh begins at these places in the heaps.
MeshWords lay_out_words(const Mesh& mesh, const MeshletCut& cut, std::uint32_t first_meshlet, std::uint32_t first_word);
void write_words(const Mesh& mesh, const MeshletCut& cut, std::span<std::byte> bytes);

}  // namespace rushlight::gpu_scene
