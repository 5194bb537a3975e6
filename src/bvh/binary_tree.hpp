#pragma once

#include <array>
#include <span>

#include "bvh/layout.hpp"

// A slower build of better trees, for rays by the billion. Every step gives the same at any thread count.
namespace rushlight::bvh {

/// The triangles (0, 1, 2) and (3, 2, 1), either of which may have no area.
using TrianglePair = std::array<vec3, 4>;

struct BinaryNode {
  bool is_leaf() const { return children[0] == no_index; }

  Box3 box;
  std::array<std::uint32_t, 2> children;  ///< For a leaf, `no_index` and its item.
};

/// Node 0 is the root.
using BinaryTree = std::vector<BinaryNode>;

/// An item may be cut into several leaves, which together cover it (Stich et al. 2009, "Spatial Splits in Bounding
/// Volume Hierarchies"). There must be some items.
BinaryTree build_with_spatial_splits(std::span<const TrianglePair> items);

/// Moves subtrees to where they add the least area (Meister and Bittner 2018, "Parallel Reinsertion for Bounding Volume
/// Hierarchy Optimization").
void reinsert_subtrees(BinaryTree& tree);

struct CollapsedTree {
  std::vector<Node> nodes;  ///< Only their children are set.
  // By leaf.
  std::vector<Box3> boxes;
  std::vector<std::uint32_t> items;
};

CollapsedTree collapse_tree(const BinaryTree& tree);

}  // namespace rushlight::bvh
