#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <span>

#include "bvh/layout.hpp"

namespace rushlight::bvh {

/// Takes a binary tree from the leaves up, and finds the wide nodes for it that have the least area (Ylitie, Karras and
/// Laine 2017, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs").
class Collapse {
 public:
  struct Subtree {
    std::uint32_t root;                         ///< For a leaf, `leaf_bit` and any number.
    std::array<float, node_width - 1> costs{};  ///< Entry i is the least area of wide nodes, given i + 1 slots.
  };

  explicit Collapse(std::size_t most_leaves) : binary_(std::make_unique_for_overwrite<BinaryNode[]>(most_leaves)) {}

  /// Several threads may call it at once.
  Subtree join(const Subtree& left, const Subtree& right, float area) {
    BinaryNode node{{left.root, right.root}, {}};
    float shared[node_width];
    for (int last = 1; last < node_width; ++last) {
      shared[last] = infinity;
      node.left_slots[last] = 1;
      for (int taken = 1; taken <= last; ++taken) {
        const float cost = left.costs[taken - 1] + right.costs[last - taken];
        node.left_slots[last] = cost < shared[last] ? taken : node.left_slots[last];
        shared[last] = std::min(shared[last], cost);
      }
    }
    Subtree subtree{binary_count_.fetch_add(1, std::memory_order_relaxed)};
    subtree.costs[0] = area + shared[node_width - 1];
    for (int last = 1; last < node_width - 1; ++last) {
      if (subtree.costs[0] < shared[last]) node.left_slots[last] = 0;
      subtree.costs[last] = std::min(subtree.costs[0], shared[last]);
    }
    binary_[subtree.root] = node;
    return subtree;
  }

  /// Sets only the nodes' children. `leaf(number)` is called for each leaf in order, and gives its index.
  template <class Leaf>
  std::vector<Node> wide_nodes(const Subtree& whole, const Leaf& leaf) const {
    std::vector<Node> nodes;
    nodes.reserve(binary_count_ / 4 + 1);
    emit_node(whole.root, leaf, nodes);
    return nodes;
  }

 private:
  struct BinaryNode {
    std::uint32_t children[2];
    /// Entry i is for a subtree that may take up i + 1 slots: how many its left child takes, or 0 if it takes one
    /// whole.
    std::uint8_t left_slots[node_width];
  };

  /// Lists the binary subtrees that become a wide node's children, and returns the end of the list.
  std::uint32_t* gather(std::uint32_t subtree, int slots, std::uint32_t* list) const {
    const int left_slots = subtree & leaf_bit ? 0 : binary_[subtree].left_slots[slots - 1];
    if (left_slots == 0) {
      *list = subtree;
      return list + 1;
    }
    const BinaryNode& node = binary_[subtree];
    return gather(node.children[1], slots - left_slots, gather(node.children[0], left_slots, list));
  }

  template <class Leaf>
  std::uint32_t emit_node(std::uint32_t subtree, const Leaf& leaf, std::vector<Node>& nodes) const {
    const auto index = static_cast<std::uint32_t>(nodes.size());
    nodes.emplace_back();
    std::uint32_t children[node_width];
    std::ranges::fill(children, no_index);
    for (std::uint32_t& child : std::span(children, gather(subtree, node_width, children))) {
      child = child & leaf_bit ? leaf_bit | leaf(child & ~leaf_bit) : emit_node(child, leaf, nodes);
    }
    std::ranges::copy(children, nodes[index].children);
    return index;
  }

  std::unique_ptr<BinaryNode[]> binary_;
  std::atomic<std::uint32_t> binary_count_ = 0;
};

}  // namespace rushlight::bvh
