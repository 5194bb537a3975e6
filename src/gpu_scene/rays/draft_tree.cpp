#include "gpu_scene/rays/draft_tree.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "gpu_scene/rays/node_packing.h"
#include "gpu_scene/rays/triangle_pairs.hpp"

namespace rushlight::gpu_scene {
namespace {

/// Calls `visit(vertices, numbers, turns)` for each leaf, as TreeLeaf has them. A triangle is joined to the next if
/// they have an edge in common.
template <class Visit>
void for_each_pair_in_order(std::span<const uvec4> triangles, const Visit& visit) {
  for (std::size_t index = 0; index < triangles.size(); ++index) {
    const uvec4 one = triangles[index], next = triangles[std::min(index + 1, triangles.size() - 1)];
    const auto join = [&](uvec3 turned, std::uint32_t turn) {
      const int twin = turned.y == next.z && turned.z == next.y   ? 0
                       : turned.y == next.x && turned.z == next.z ? 1
                       : turned.y == next.y && turned.z == next.x ? 2
                                                                  : -1;
      if (twin >= 0) visit(uvec4(turned, next[twin]), uvec2(one.w, next.w), turn | twin << 2);
      return twin >= 0;
    };
    if (one.w != next.w && (join({one.y, one.z, one.x}, 1) || join(one, 0) || join({one.z, one.x, one.y}, 2))) {
      ++index;
    } else {
      visit(uvec4(one.x, one.y, one.z, one.y), uvec2(one.w, ABSENT), 0u);
    }
  }
}

/// A step down the Hilbert curve (Hamilton 2006, "Compact Hilbert Indices"). The index is a state times 8 plus an
/// octant; the value is the next state times 8 plus that octant's place on the curve. A state is the corner where the
/// curve enters, plus 8 times the axis along which it leaves.
constexpr std::array<std::uint8_t, 24 * 8> hilbert_steps = [] {
  const auto rotate_left = [](unsigned bits, unsigned by) { return (bits << by % 3 | bits >> (3 - by % 3)) & 7; };
  const auto gray = [](unsigned number) { return number ^ number >> 1; };
  std::array<std::uint8_t, 24 * 8> steps{};
  for (unsigned state = 0; state < 24; ++state) {
    const unsigned entry = state % 8, axis = state / 8;
    for (unsigned place = 0; place < 8; ++place) {
      const unsigned own_entry = place == 0 ? 0 : gray((place - 1) & ~1u);
      const unsigned own_axis = place == 0 ? 0 : std::countr_one(place % 2 == 0 ? place - 1 : place);
      const unsigned next = (entry ^ rotate_left(own_entry, axis + 1)) + (axis + own_axis + 1) % 3 * 8;
      steps[state * 8 + (rotate_left(gray(place), axis + 1) ^ entry)] = static_cast<std::uint8_t>(next * 8 + place);
    }
  }
  return steps;
}();

/// The boxes' numbers, in the order of their middles along the curve.
std::vector<std::uint32_t> along_hilbert_curve(std::span<const bvh::Box3> boxes) {
  // A surface has about the square of a side in cells. A pass of the radix sort takes three levels.
  constexpr int digit_bits = 9;
  const int passes = boxes.size() <= 1 << 13 ? 2 : 3, levels = 3 * passes;
  bvh::Box3 whole;
  for (const bvh::Box3& box : boxes) whole.grow({box.min + box.max, box.min + box.max});
  const float scale = 0.999f * static_cast<float>(1 << levels) / std::max(max_component(whole.max - whole.min), 1e-30f);
  std::vector<std::uint32_t> keys(boxes.size()), order(boxes.size()), sorted(boxes.size());
  for (std::size_t index = 0; index < boxes.size(); ++index) {
    const uvec3 cell((boxes[index].min + boxes[index].max - whole.min) * scale);
    std::uint32_t key = 0, step = 0;
    for (int level = levels; level-- > 0;) {
      step =
          hilbert_steps[(step & ~7u) | (cell.x >> level & 1) | (cell.y >> level & 1) << 1 | (cell.z >> level & 1) << 2];
      key = key << 3 | (step & 7);
    }
    keys[index] = key;
  }
  std::iota(order.begin(), order.end(), 0);
  for (int pass = 0; pass < passes; ++pass, order.swap(sorted)) {
    const auto digit_of = [&](std::uint32_t key) { return key >> pass * digit_bits & ((1 << digit_bits) - 1); };
    std::array<std::uint32_t, 1 << digit_bits> starts{};
    for (const std::uint32_t key : keys) ++starts[digit_of(key)];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0u);
    for (const std::uint32_t index : order) sorted[starts[digit_of(keys[index])]++] = index;
  }
  return order;
}

/// The free slot that lies most towards where a child does in its node.
std::uint32_t free_slot_towards(vec3 offset, std::uint32_t taken) {
  const std::uint32_t octant = (offset.x > 0 ? 1 : 0) | (offset.y > 0 ? 2 : 0) | (offset.z > 0 ? 4 : 0);
  for (const std::uint32_t flips : {0, 1, 2, 4, 3, 5, 6}) {
    if (!(taken >> (octant ^ flips) & 1)) return octant ^ flips;
  }
  return octant ^ 7;
}

}  // namespace

DraftTree::DraftTree(std::vector<TreePart> parts) : parts_(std::move(parts)) {
  for (const TreePart& part : parts_) for_each_pair_in_order(part.cut->triangles, [&](auto...) { ++leaf_count_; });
  for (std::size_t count = leaf_count_; count > 1 || depth_ == 0; ++depth_) {
    count = (count + TREE_WIDTH - 1) / TREE_WIDTH;
    block_count_ += count;
  }
}

void DraftTree::pack(std::uint32_t first_block, std::span<TreeBlock> blocks) const {
  std::vector<TreeNode> records;
  std::vector<bvh::Box3> boxes;
  records.reserve(leaf_count_);
  boxes.reserve(leaf_count_);
  for (const TreePart& part : parts_) {
    for_each_pair_in_order(part.cut->triangles, [&](uvec4 vertices, uvec2 numbers, std::uint32_t turns) {
      const auto corner = [&](int index) { return to_glm(part.mesh->positions[vertices[index]]); };
      const TreeLeaf leaf{{corner(0), corner(1), corner(2), corner(3)}, numbers, turns, part.instance};
      records.push_back(std::bit_cast<TreeNode>(leaf));
      boxes.push_back(box_round(leaf));
    });
  }

  // From the leaves up, and from the last block to the first.
  std::vector<std::uint32_t> order = along_hilbert_curve(boxes);
  std::size_t level_start = blocks.size();
  for (int level = 0; level < depth_; ++level) {
    const std::size_t count = (order.size() + TREE_WIDTH - 1) / TREE_WIDTH;
    level_start -= count;
    std::vector<TreeNode> nodes(count);
    std::vector<bvh::Box3> wholes(count);
    for (std::size_t node = 0; node < count; ++node) {
      const auto children = std::span(order).subspan(
          node * TREE_WIDTH, std::min<std::size_t>(TREE_WIDTH, order.size() - node * TREE_WIDTH));
      for (const std::uint32_t child : children) wholes[node].grow(boxes[child]);
      TreeBlock& block = blocks[level_start + node];
      if (children.size() < TREE_WIDTH) block = {};
      ChildBoxes own;
      std::ranges::fill(own.low, bvh::Box3{}.min);
      std::ranges::fill(own.high, bvh::Box3{}.max);
      std::uint32_t taken = 0;
      for (const std::uint32_t child : children) {
        const bvh::Box3& box = boxes[child];
        const std::uint32_t slot = free_slot_towards(box.min - wholes[node].min + box.max - wholes[node].max, taken);
        taken |= 1 << slot;
        block[slot] = records[child];
        own.low[slot] = box.min;
        own.high[slot] = box.max;
      }
      const std::uint32_t leaf_bits = level == 0 ? RECORD_BITS : RECORD_BITS & ~taken;
      nodes[node] = pack_node(own, static_cast<std::uint32_t>(first_block + level_start + node) << 8 | leaf_bits);
    }
    records = std::move(nodes);
    boxes = std::move(wholes);
    order.resize(count);
    std::iota(order.begin(), order.end(), 0);
  }
  blocks[0] = {records[0]};
}

}  // namespace rushlight::gpu_scene
