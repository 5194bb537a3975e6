#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/math.hpp"

namespace rushlight {

/// Whether two boxes share a point.
inline bool overlap(const Aabb& a, const Aabb& b) {
  return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y && a.min.z <= b.max.z &&
         b.min.z <= a.max.z;
}

/// Numbered boxes that can be added, moved and removed one at a time (Catto 2019, "Dynamic bounding volume
/// hierarchies"). A leaf is larger than its box, so most small moves leave the tree as it is.
class AabbTree {
 public:
  /// Adds or moves a box, which must be finite. An empty one removes it. Keep the numbers dense.
  void set(std::uint32_t item, const Aabb& box);

  /// Calls `visit(item)` for each box that `touches(box)` accepts, in no set order. `touches` must also accept
  /// any box round one that it accepts.
  template <class Touches, class Visit>
  void for_each(Touches&& touches, Visit&& visit) const {
    for (std::uint32_t index = root_; index != none;) {
      const Node& node = nodes_[index];
      if (touches(node.box)) {
        if (node.height > 0) {
          index = node.children[0];
          continue;
        }
        if (touches(items_[node.children[0]].box)) visit(node.children[0]);
      }
      while (index != root_ && nodes_[nodes_[index].parent].children[1] == index) index = nodes_[index].parent;
      index = index == root_ ? none : nodes_[nodes_[index].parent].children[1];
    }
  }

  /// Round every box, with some room to spare.
  Aabb bounds() const { return root_ == none ? Aabb{} : nodes_[root_].box; }

  /// The most steps from the root to a leaf, which bounds the cost of an edit.
  std::uint32_t height() const { return root_ == none ? 0 : nodes_[root_].height; }

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  struct Node {
    Aabb box;
    std::uint32_t parent = none;
    std::array<std::uint32_t, 2> children{};  ///< A leaf keeps its item in the first.
    std::uint32_t height = 0;                 ///< 0 for a leaf.
  };

  struct Item {
    Aabb box;
    std::uint32_t leaf = none;
  };

  std::uint32_t allocate(const Node& node);
  /// What refers to a node: a child of its parent, or the root.
  std::uint32_t& link_to(std::uint32_t index);
  std::uint32_t best_sibling(const Aabb& box) const;
  void insert(std::uint32_t leaf);
  void remove(std::uint32_t leaf);
  void swap_places(std::uint32_t a, std::uint32_t b);
  void tighten(std::uint32_t index);
  void balance(std::uint32_t index);
  /// Returns whether that changed the node.
  bool refit(std::uint32_t index);

  std::vector<Node> nodes_;
  std::vector<std::uint32_t> free_;
  std::vector<Item> items_;
  std::uint32_t root_ = none;
};

}  // namespace rushlight
