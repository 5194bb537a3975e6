#pragma once

#include <array>
#include <span>

#include "bvh/layout.hpp"
#include "gpu_scene/rays/records.h"

namespace rushlight::gpu_scene {

/// What the heap of trees hands out.
using TreeBlock = std::array<TreeNode, TREE_WIDTH>;
inline constexpr std::uint32_t words_in_block = sizeof(TreeBlock) / sizeof(std::uint32_t);

/// The shape of a tree on the GPU, whatever its leaves are. Its first block holds the root, and block `i + 1` the
/// children of node `i`. Records are numbered from the start of the first block.
class WideTree {
 public:
  WideTree() = default;
  /// Of `nodes` only the children are read, whose leaves are places in `leaves`. There must be some.
  WideTree(std::span<const bvh::Node> nodes, std::span<const bvh::Box3> leaves);

  /// Fits the nodes round `leaves`, and writes them to `blocks`, which will stand in the heap from `first_block` on.
  /// Returns how many nodes and leaves a random ray through the root would enter.
  float pack(std::span<const bvh::Box3> leaves, std::uint32_t first_block, std::span<TreeBlock> blocks) const;

  /// Calls `visit(record, leaf)` for each.
  template <class Visit>
  void for_each_leaf(const Visit& visit) const {
    for (std::uint32_t node = 0; node < children_.size(); ++node) {
      for (std::uint32_t slot = 0; slot < TREE_WIDTH; ++slot) {
        const std::uint32_t child = children_[node][slot];
        if (child != bvh::no_index && child & bvh::leaf_bit)
          visit((node + 1) * TREE_WIDTH + slot, child & ~bvh::leaf_bit);
      }
    }
  }

  bool empty() const { return children_.empty(); }
  std::size_t block_count() const { return children_.size() + 1; }
  /// The first so many hold all of the nodes.
  std::size_t blocks_with_nodes() const { return level_starts_[depth() - 1] + 1; }
  /// The most nodes on the way from the root to a leaf.
  int depth() const { return static_cast<int>(level_starts_.size()) - 1; }
  /// Of each node.
  const std::vector<std::uint32_t>& records() const { return records_; }
  /// Nodes are numbered level by level, with their count at the end. A node's children are on later levels, and those
  /// with only leaves are on the last.
  const std::vector<std::uint32_t>& level_starts() const { return level_starts_; }

 private:
  std::vector<std::array<std::uint32_t, TREE_WIDTH>> children_;  ///< By slot, and marked as in bvh::Node.
  std::vector<std::uint32_t> records_;
  std::vector<std::uint32_t> level_starts_{0};
};

}  // namespace rushlight::gpu_scene
