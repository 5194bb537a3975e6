#pragma once

#include <memory>

#include "gpu_scene/assets/meshlets.hpp"
#include "gpu_scene/rays/wide_tree.hpp"

namespace rushlight::gpu_scene {

/// The triangles of one mesh in a tree. Any thread may keep it.
struct TreePart {
  std::uint32_t mesh_slot;
  std::shared_ptr<const Mesh> mesh;
  std::shared_ptr<const MeshletCut> cut;
  std::uint32_t instance = ABSENT;  ///< As in TreeLeaf.
};

/// A tree that is far quicker to make than a LeafTree, and slower to search. Its leaves lie along a Hilbert curve, and
/// each node takes the next eight (Kamel and Faloutsos 1993, "On Packing R-trees"). So its size is known beforehand.
class DraftTree {
 public:
  /// It only counts the leaves. There must be some.
  explicit DraftTree(std::vector<TreePart> parts);

  std::size_t block_count() const { return block_count_; }
  int depth() const { return depth_; }
  /// Fills `blocks`, which will stand in the heap from `first_block` on.
  void pack(std::uint32_t first_block, std::span<TreeBlock> blocks) const;

 private:
  std::vector<TreePart> parts_;
  std::size_t leaf_count_ = 0, block_count_ = 1;
  int depth_ = 0;
};

}  // namespace rushlight::gpu_scene
