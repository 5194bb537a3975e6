#include "gpu_scene/rays/wide_tree.hpp"

#include <algorithm>
#include <numeric>

#include <tbb/parallel_for.h>

#include "gpu_scene/rays/node_packing.h"

namespace rushlight::gpu_scene {
namespace {

template <class Work>
void for_each_node(std::size_t count, const Work& work) {
  constexpr std::size_t nodes_worth_a_task = 256;
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, nodes_worth_a_task), [&](const auto& some) {
    for (std::size_t node = some.begin(); node < some.end(); ++node) work(node);
  });
}

/// The boxes of a tree's nodes and leaves. Parents must come before their children.
class TreeBoxes {
 public:
  template <class Children>
  TreeBoxes(std::size_t count, const Children& children_of, std::span<const bvh::Box3> leaves)
      : nodes_(count), leaves_(leaves) {
    for (std::size_t node = count; node-- > 0;) {
      for (const std::uint32_t child : children_of(node)) {
        nodes_[node].grow((*this)[child]);
        area += (*this)[child].half_area();
      }
    }
  }

  bvh::Box3 operator[](std::uint32_t child) const {
    return child == bvh::no_index  ? bvh::Box3{}
           : child & bvh::leaf_bit ? leaves_[child & ~bvh::leaf_bit]
                                   : nodes_[child];
  }

  double area = 0;  ///< Of all but the root.

 private:
  std::vector<bvh::Box3> nodes_;
  std::span<const bvh::Box3> leaves_;
};

/// Swaps children until no swap puts them farther towards their slots' corners.
void assign_slots(std::array<std::uint32_t, TREE_WIDTH>& children, const bvh::Box3& whole, const TreeBoxes& boxes) {
  std::array<vec3, TREE_WIDTH> offsets{};
  for (std::uint32_t slot = 0; slot < TREE_WIDTH; ++slot) {
    const bvh::Box3 box = boxes[children[slot]];
    if (children[slot] != bvh::no_index) offsets[slot] = (box.min - whole.min) + (box.max - whole.max);
  }
  const auto corner = [](std::uint32_t slot) { return vec3(slot & 1, slot >> 1 & 1, slot >> 2); };
  constexpr int most_rounds = 4;  // Hardly any node needs more.
  bool has_swapped = true;
  for (int round = 0; round < most_rounds && std::exchange(has_swapped, false); ++round) {
    for (std::uint32_t one = 1; one < TREE_WIDTH; ++one) {
      for (std::uint32_t other = 0; other < one; ++other) {
        if (!(glm::dot(offsets[one] - offsets[other], corner(one) - corner(other)) < 0)) continue;
        std::swap(offsets[one], offsets[other]);
        std::swap(children[one], children[other]);
        has_swapped = true;
      }
    }
  }
}

}  // namespace

WideTree::WideTree(std::span<const bvh::Node> nodes, std::span<const bvh::Box3> leaves)
    : children_(nodes.size()), records_(nodes.size()) {
  std::vector<std::uint32_t> heights(nodes.size());
  for (std::size_t node = nodes.size(); node-- > 0;) {
    for (const std::uint32_t child : nodes[node].children) {
      if (!(child & bvh::leaf_bit)) heights[node] = std::max(heights[node], heights[child] + 1);
    }
  }
  level_starts_.resize(heights[0] + 2);
  for (const std::uint32_t height : heights) ++level_starts_[heights[0] - height + 1];
  std::partial_sum(level_starts_.begin(), level_starts_.end(), level_starts_.begin());
  std::vector<std::uint32_t> next = level_starts_, places(nodes.size());
  for (std::size_t node = 0; node < nodes.size(); ++node) places[node] = next[heights[0] - heights[node]]++;

  const TreeBoxes boxes(
      nodes.size(), [&](std::size_t node) { return std::span(nodes[node].children); }, leaves);
  for_each_node(nodes.size(), [&](std::size_t node) {
    std::array<std::uint32_t, TREE_WIDTH>& children = children_[places[node]];
    std::ranges::copy(nodes[node].children, children.begin());
    assign_slots(children, boxes[static_cast<std::uint32_t>(node)], boxes);
    for (std::uint32_t slot = 0; slot < TREE_WIDTH; ++slot) {
      if (children[slot] & bvh::leaf_bit) continue;
      children[slot] = places[children[slot]];
      records_[children[slot]] = (places[node] + 1) * TREE_WIDTH + slot;
    }
  });
}

float WideTree::pack(std::span<const bvh::Box3> leaves, std::uint32_t first_block, std::span<TreeBlock> blocks) const {
  const TreeBoxes boxes(
      children_.size(), [&](std::size_t node) { return std::span(children_[node]); }, leaves);
  for_each_node(children_.size(), [&](std::size_t node) {
    ChildBoxes own;
    std::uint32_t leaf_bits = 0;
    for (std::uint32_t slot = 0; slot < TREE_WIDTH; ++slot) {
      const bvh::Box3 box = boxes[children_[node][slot]];
      own.low[slot] = box.min;
      own.high[slot] = box.max;
      leaf_bits |= children_[node][slot] & bvh::leaf_bit ? 1u << slot : 0;
    }
    const auto block = static_cast<std::uint32_t>(first_block + node + 1);
    blocks[records_[node] / TREE_WIDTH][records_[node] % TREE_WIDTH] = pack_node(own, block << 8 | leaf_bits);
  });
  return static_cast<float>(boxes.area / std::max(boxes[0].half_area(), std::numeric_limits<float>::min()));
}

}  // namespace rushlight::gpu_scene
