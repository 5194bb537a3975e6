#pragma once

#include "gpu_scene/rays/wide_tree.hpp"

namespace rushlight::gpu_scene {

/// A tree over triangles, before it has a place in the heap.
class LeafTree {
 public:
  enum class Quality {
    quick,  ///< Each leaf stands once, in its whole box, so the tree can be refitted.
    best,
  };

  /// There must be some leaves.
  LeafTree(std::vector<TreeLeaf> leaves, Quality quality);

  const WideTree& shape() const { return shape_; }
  /// Fills `blocks`, which will stand in the heap from `first_block` on.
  void pack(std::uint32_t first_block, std::span<TreeBlock> blocks) const;

 private:
  std::vector<TreeLeaf> leaves_;
  /// For each leaf of the shape: which of `leaves_` it is, and its box.
  std::vector<std::uint32_t> sources_;
  std::vector<bvh::Box3> boxes_;
  WideTree shape_;
};

}  // namespace rushlight::gpu_scene
