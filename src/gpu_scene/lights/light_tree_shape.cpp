#include "gpu_scene/lights/light_tree_shape.hpp"

#include <algorithm>

namespace rushlight::gpu_scene {
namespace {

constexpr int levels_above_parts = 3;
constexpr std::size_t pairs_in_a_batch = 32;

// A subtree is rebuilt when it has twice or half the items that it was built with, or its children have come to overlap
// this much more. Of a large one, about so many subtrees are rearranged and none is opened.
constexpr float most_added_overlap = 0.3f;
constexpr std::uint32_t subtrees_in_a_rebuild = 64;
constexpr std::uint32_t always_rebuilt_items = 3;

// An item may stray by half the size of the group of so many that it is in, and by a share of its range.
constexpr std::uint32_t items_in_a_neighbourhood = 8;
constexpr float stray_share_of_range = 0.5f;
constexpr float least_stray_metres = 0.1f;
// Moving one takes a few microseconds. While more ask for it, tolerances grow: a swarm that only jitters soon rests.
constexpr std::uint32_t most_moves_in_a_frame = 128;
constexpr float most_patience = 8, patience_gain = 1.5f, patience_decay = 0.997f;

}  // namespace

LightTreeShape::LightTreeShape() {
  parts_.fill(ABSENT);
  joins_.fill(ABSENT);
  ranges_.allocate(1);  // The root has no sibling.
  leaves.set(0, {});
  pairs.set(0, {});
}

std::uint32_t LightTreeShape::new_node() {
  if (free_nodes_.empty()) {
    nodes_.emplace_back();
    return static_cast<std::uint32_t>(nodes_.size() - 1);
  }
  const std::uint32_t node = free_nodes_.back();
  free_nodes_.pop_back();
  nodes_[node] = {};
  return node;
}

void LightTreeShape::release(std::uint32_t node) {
  free_nodes_.push_back(node);
  if (nodes_[node].is_item()) return;
  const std::uint32_t pair = free_pairs_.emplace_back(nodes_[node].pair);
  for (const std::uint32_t side : {0, 1}) leaves.set(2 * pair + side, {});
}

void LightTreeShape::free_pairs(gpu::Range range) {
  for (std::uint32_t node = 2 * range.first; node < 2 * (range.first + range.count); ++node) leaves.set(node, {});
  ranges_.free(range);
}

std::uint32_t LightTreeShape::add(Part part, const Item& item) {
  const std::uint32_t node = new_node();
  static_cast<Item&>(nodes_[node]) = item;
  nodes_[node].part = part;
  added_[part].push_back(node);
  is_edited_ = true;
  return node;
}

void LightTreeShape::remove(std::uint32_t item) {
  nodes_[item].is_removed = is_edited_ = true;
  for (std::uint32_t node = item; node != ABSENT && !nodes_[node].is_edited; node = nodes_[node].parent)
    nodes_[node].is_edited = true;
}

bool LightTreeShape::should_move(std::uint32_t item, vec3 middle) {
  const Node& node = nodes_[item];
  const vec3 way = middle - vec3(node.bounds.middle(0), node.bounds.middle(1), node.bounds.middle(2));
  return glm::dot(way, way) > square(node.tolerance * patience_) && ++strays_ <= most_moves_in_a_frame;
}

/// Makes `node`, or a new one for ABSENT, the parent of two. If either is ABSENT, the other takes its place.
std::uint32_t LightTreeShape::join(std::uint32_t node, std::uint32_t first, std::uint32_t second) {
  if (first == ABSENT || second == ABSENT) {
    const std::uint32_t survivor = first == ABSENT ? second : first;
    if (node != ABSENT) release(node);
    if (node != ABSENT && survivor != ABSENT) nodes_[survivor].place = ABSENT;
    return survivor;
  }
  if (node == ABSENT) {
    if (free_pairs_.empty()) {
      const gpu::Range batch = ranges_.allocate(pairs_in_a_batch);
      for (std::uint32_t pair = batch.first + batch.count; pair-- > batch.first;) free_pairs_.push_back(pair);
    }
    node = new_node();
    nodes_[node].pair = free_pairs_.back();
    free_pairs_.pop_back();
  }
  Node& parent = nodes_[node];
  parent.children = {first, second};
  parent.bounds = nodes_[first].bounds;
  parent.bounds.grow(nodes_[second].bounds);
  parent.height = 1 + std::max(nodes_[first].height, nodes_[second].height);
  parent.is_edited = true;
  return nodes_[first].parent = nodes_[second].parent = node;
}

/// 1 if the children are as loose as their parent, and less the better it divides them.
float LightTreeShape::overlap_of(const Node& node) const {
  const float whole = node.bounds.cost_within(node.bounds);
  float parts = 0;
  for (const std::uint32_t child : node.children) parts += nodes_[child].bounds.cost_within(node.bounds);
  return whole > 0 ? parts / whole : 1;
}

/// Drops the removed items below a node, and takes in `added`. Returns what now stands in its place.
std::uint32_t LightTreeShape::edit(std::uint32_t node, std::span<std::uint32_t> added, int room) {
  if (added.empty() && (node == ABSENT || !nodes_[node].is_edited)) return node;
  if (node == ABSENT || nodes_[node].bounds.items <= std::max<std::size_t>(added.size(), always_rebuilt_items))
    return rebuild(node, added, 1, room);

  // Each goes where it adds least to the cost.
  const auto [first, second] = nodes_[node].children;
  const auto growth = [&](std::uint32_t child, std::uint32_t item) {
    EmitterBounds grown = nodes_[child].bounds;
    grown.grow(nodes_[item].bounds);
    return grown.looseness() * static_cast<float>(grown.items) -
           nodes_[child].bounds.looseness() * static_cast<float>(grown.items - 1);
  };
  const auto goes_first = [&, one = first, other = second](std::uint32_t item) {
    return growth(one, item) < growth(other, item);
  };
  const auto below = static_cast<std::size_t>(std::partition(added.begin(), added.end(), goes_first) - added.begin());
  const std::uint32_t one = edit(first, added.first(below), room - 1);
  const std::uint32_t other = edit(second, added.subspan(below), room - 1);
  if (const std::uint32_t joined = join(node, one, other); joined != node) return joined;

  const Node& now = nodes_[node];
  const std::uint32_t items = now.bounds.items;
  const bool is_in_shape = items < 2 * now.items_at_build && 2 * items > now.items_at_build &&
                           static_cast<int>(now.height) <= room &&
                           overlap_of(now) < now.overlap_at_build + most_added_overlap;
  return is_in_shape ? node : rebuild(node, {}, std::max(items / subtrees_in_a_rebuild, 1u), room);
}

/// Subtrees of up to `most_kept` items stay as they are.
std::uint32_t LightTreeShape::rebuild(std::uint32_t node, std::span<const std::uint32_t> added, std::uint32_t most_kept,
                                      int room) {
  std::vector<EmitterItem> items;
  items.reserve(added.size() + 2 * always_rebuilt_items);
  if (node != ABSENT) take_apart(node, most_kept, items);
  for (const std::uint32_t item : added) take_apart(item, 1, items);
  if (items.empty()) return ABSENT;
  const EmitterForks tree = build_emitter_tree(items, room);
  return adopt(tree, tree.root);
}

void LightTreeShape::take_apart(std::uint32_t node, std::uint32_t most_kept, std::vector<EmitterItem>& items) {
  Node& taken = nodes_[node];
  if (!taken.is_removed && taken.bounds.items <= most_kept) {
    taken.place = ABSENT;
    items.push_back({taken.bounds, node, taken.height});
    return;
  }
  if (!taken.is_item()) {
    for (const std::uint32_t child : taken.children) take_apart(child, most_kept, items);
  }
  release(node);
}

std::uint32_t LightTreeShape::adopt(const EmitterForks& tree, std::uint32_t reference) {
  if (!(reference & EmitterForks::fork_bit)) return reference;
  const auto [first, second] = tree.forks[reference & ~EmitterForks::fork_bit];
  const std::uint32_t one = adopt(tree, first);
  const std::uint32_t node = join(ABSENT, one, adopt(tree, second));
  nodes_[node].items_at_build = nodes_[node].bounds.items;
  nodes_[node].overlap_at_build = overlap_of(nodes_[node]);
  return node;
}

/// Writes what has changed at and below a place. Returns as commit() does.
std::uint32_t LightTreeShape::send(std::uint32_t node, std::uint32_t place, float tolerance, std::uint32_t frame) {
  Node& sent = nodes_[node];
  const bool has_moved = std::exchange(sent.place, place) != place;
  if (has_moved) {
    leaves.set(place, sent.leaf);
    if (sent.pair != ABSENT) pairs.set(sent.pair, {place, frame});
  }
  if (sent.is_item()) {
    const float range = sent.bounds.high[EmitterBounds::range_axis];
    sent.tolerance = std::max({tolerance, stray_share_of_range * range, least_stray_metres});
  }
  if (!std::exchange(sent.is_edited, false) || sent.is_item()) return has_moved ? sent.height : 0;

  if (sent.bounds.items >= items_in_a_neighbourhood)
    tolerance = static_cast<float>(glm::length(sent.bounds.box().half_size()));
  std::uint32_t height = has_moved ? sent.height : 0;
  for (const std::uint32_t side : {0, 1})
    height = std::max(height, send(sent.children[side], 2 * sent.pair + side, tolerance, frame));
  return height;
}

std::uint32_t LightTreeShape::commit(std::uint32_t frame) {
  const bool is_behind = std::exchange(strays_, 0) > most_moves_in_a_frame;
  patience_ = std::clamp(patience_ * (is_behind ? patience_gain : patience_decay), 1.0f, most_patience);
  if (!std::exchange(is_edited_, false)) return 0;

  constexpr int room = LIGHT_TREE_DEPTH - levels_above_parts;
  for (std::size_t part = 0; part < part_count; ++part) {
    std::uint32_t& root = parts_[part];
    root = edit(root, added_[part], room);
    if (root != ABSENT && nodes_[root].height > room) root = rebuild(root, {}, 1, room);
    added_[part].clear();
  }
  const auto join_parts = [&](int number, std::uint32_t first, std::uint32_t second) {
    const std::uint32_t joined = join(joins_[number], first, second);
    joins_[number] = first != ABSENT && second != ABSENT ? joined : ABSENT;
    return joined;
  };
  const std::uint32_t all_boundless = join_parts(0, parts_[boundless], parts_[boundless_travelling]);
  const std::uint32_t all_bounded = join_parts(1, parts_[bounded], parts_[bounded_travelling]);
  root_ = join_parts(3, join_parts(2, all_boundless, all_bounded), parts_[on_camera]);
  if (root_ == ABSENT) {
    leaves.set(0, {});
    return 0;
  }
  nodes_[root_].parent = ABSENT;
  return send(root_, 0, std::numeric_limits<float>::infinity(), frame);
}

}  // namespace rushlight::gpu_scene
