#pragma once

#include <span>
#include <vector>

#include "bvh/binning.hpp"

namespace rushlight::bvh {

/// Which boxes share a leaf, and which leaves share a node. It is the same at any thread count.
struct Topology {
  std::vector<Node> nodes;  ///< Only their children are set; fit_boxes() does the rest. Empty if there are no boxes.
  std::vector<BuildBox> boxes;             ///< Leaf by leaf.
  std::vector<std::uint32_t> leaf_starts;  ///< In `boxes`, with its size at the end.

  std::size_t leaf_count() const { return leaf_starts.size() - 1; }
};

/// Builds a binary tree by the surface area heuristic, in parallel, and collapses it into wide nodes.
/// `leaf_size` is a power of two.
Topology build_topology(std::vector<BuildBox> boxes, std::uint32_t leaf_size);

/// The nodes of a tree with one box in each leaf. A leaf's index is its box's place in `boxes`.
std::vector<Node> build_nodes(std::span<const Box3> boxes);

/// Fits the nodes round their leaves, and orders their children for each octant. Returns the cost of the tree: how
/// many nodes and leaves a random ray through the root would enter.
float fit_boxes(std::span<Node> nodes, std::span<const Box3> leaves);

/// Whether refits have made a tree so slow that it is worth building again.
inline bool is_worn_out(float cost, float cost_when_built) {
  return cost > 1.5f * cost_when_built;
}

}  // namespace rushlight::bvh
