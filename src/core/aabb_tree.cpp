#include "core/aabb_tree.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace rushlight {
namespace {

Aabb merged(Aabb a, const Aabb& b) {
  a.grow(b);
  return a;
}

double half_area(const Aabb& box) {
  const dvec3 size = box.max - box.min;
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

/// Room for a box to wobble, and to go on as it last moved.
Aabb padded(const Aabb& box, const Aabb& before) {
  constexpr double wobble = 0.1;
  constexpr double moves_ahead = 16;
  constexpr double most_sizes_ahead = 4;  // A jump says nothing of the next move.
  const double size = 2 * glm::length(box.half_size());
  const dvec3 move = before.empty() ? dvec3(0) : box.center() - before.center();
  const dvec3 ahead = glm::clamp(move * moves_ahead, -most_sizes_ahead * size, most_sizes_ahead * size);
  return {box.min - wobble * size + glm::min(ahead, 0.0), box.max + wobble * size + glm::max(ahead, 0.0)};
}

/// A leaf must hold its box, and must not stay huge round one that has shrunk.
bool still_suits(const Aabb& leaf, const Aabb& box) {
  constexpr double most_slack = 32;
  return merged(leaf, box) == leaf && glm::length(leaf.half_size()) <= most_slack * glm::length(box.half_size());
}

}  // namespace

void AabbTree::set(std::uint32_t number, const Aabb& box) {
  if (number >= items_.size()) items_.resize(std::size_t{number} + 1);
  Item& item = items_[number];
  const Aabb before = item.box;
  item.box = box;
  if (item.leaf != none) {
    if (!box.empty() && still_suits(nodes_[item.leaf].box, box)) return;
    remove(item.leaf);
  }
  item.leaf = box.empty() ? none : allocate({.box = padded(box, before), .children = {number}});
  if (item.leaf != none) insert(item.leaf);
}

std::uint32_t AabbTree::allocate(const Node& node) {
  if (free_.empty()) {
    nodes_.push_back(node);
    return static_cast<std::uint32_t>(nodes_.size() - 1);
  }
  const std::uint32_t index = free_.back();
  free_.pop_back();
  nodes_[index] = node;
  return index;
}

std::uint32_t& AabbTree::link_to(std::uint32_t index) {
  if (nodes_[index].parent == none) return root_;
  auto& children = nodes_[nodes_[index].parent].children;
  return children[children[0] == index ? 0 : 1];
}

// One greedy descent for the least added area. Ties go to the lower subtree, which keeps equal boxes balanced.
std::uint32_t AabbTree::best_sibling(const Aabb& box) const {
  const double own_area = half_area(box);
  std::uint32_t best = root_;
  std::pair best_cost(half_area(merged(nodes_[root_].box, box)), nodes_[root_].height);
  double inherited = 0;
  for (std::uint32_t index = root_; index != none && nodes_[index].height > 0;) {
    const Node& parent = nodes_[std::exchange(index, none)];
    inherited += half_area(merged(parent.box, box)) - half_area(parent.box);
    std::tuple promise(std::numeric_limits<double>::infinity(), 0.0, none);
    for (const std::uint32_t child : parent.children) {
      const Node& node = nodes_[child];
      const double area = half_area(node.box);
      const double joined_area = half_area(merged(node.box, box));
      if (const std::pair cost(inherited + joined_area, node.height); cost < best_cost) {
        best_cost = cost;
        best = child;
      }
      const std::tuple below(inherited + (joined_area - area) + std::min(own_area, area),
                             glm::distance(node.box.center(), box.center()), node.height);
      if (node.height == 0 || below >= promise) continue;
      promise = below;
      index = child;
    }
    if (std::pair(std::get<0>(promise), std::uint32_t{0}) >= best_cost) break;
  }
  return best;
}

void AabbTree::insert(std::uint32_t leaf) {
  if (root_ == none) {
    root_ = leaf;
    return;
  }
  const std::uint32_t sibling = best_sibling(nodes_[leaf].box);
  const std::uint32_t pair = allocate({.parent = nodes_[sibling].parent, .children = {sibling, leaf}});
  link_to(sibling) = pair;
  nodes_[sibling].parent = nodes_[leaf].parent = pair;
  for (std::uint32_t index = pair; index != none; index = nodes_[index].parent) {
    tighten(index);
    balance(index);
    if (!refit(index)) break;
  }
}

void AabbTree::remove(std::uint32_t leaf) {
  free_.push_back(leaf);
  const std::uint32_t pair = nodes_[leaf].parent;
  if (pair == none) {
    root_ = none;
    return;
  }
  const std::uint32_t sibling = nodes_[pair].children[nodes_[pair].children[0] == leaf ? 1 : 0];
  link_to(pair) = sibling;
  nodes_[sibling].parent = nodes_[pair].parent;
  free_.push_back(pair);
  for (std::uint32_t index = nodes_[sibling].parent; index != none && refit(index);) index = nodes_[index].parent;
}

void AabbTree::swap_places(std::uint32_t a, std::uint32_t b) {
  std::swap(link_to(a), link_to(b));
  std::swap(nodes_[a].parent, nodes_[b].parent);
}

// Swaps a child with one of the other child's own, if that shrinks the other child (Kensler 2008).
void AabbTree::tighten(std::uint32_t index) {
  std::tuple best{0.0, none, none};
  for (const int side : {0, 1}) {
    const std::uint32_t sinking = nodes_[index].children[side];
    const Node& other = nodes_[nodes_[index].children[1 - side]];
    if (other.height == 0) continue;
    for (const int kept : {0, 1}) {
      const double change =
          half_area(merged(nodes_[sinking].box, nodes_[other.children[kept]].box)) - half_area(other.box);
      if (change < std::get<0>(best)) best = {change, sinking, other.children[1 - kept]};
    }
  }
  const auto [change, sinking, rising] = best;
  if (sinking == none) return;
  swap_places(sinking, rising);
  const std::uint32_t changed = nodes_[sinking].parent;
  balance(changed);
  refit(changed);
}

// Area alone would let nested boxes form a chain. This sinks a child that is far lower than the other.
void AabbTree::balance(std::uint32_t index) {
  constexpr std::uint32_t most_lean = 20;  // Enough for a floor to stay beside all that stands on it.
  const auto height = [&](std::uint32_t node) { return nodes_[node].height; };
  const auto [low, high] = std::ranges::minmax(nodes_[index].children, {}, height);
  if (height(high) <= height(low) + most_lean) return;
  swap_places(low, std::ranges::max(nodes_[high].children, {}, height));
  balance(high);
  refit(high);
}

bool AabbTree::refit(std::uint32_t index) {
  Node& node = nodes_[index];
  const Node& first = nodes_[node.children[0]];
  const Node& second = nodes_[node.children[1]];
  const Aabb box = merged(first.box, second.box);
  const std::uint32_t height = 1 + std::max(first.height, second.height);
  const bool changed = box != node.box || height != node.height;
  node.box = box;
  node.height = height;
  return changed;
}

}  // namespace rushlight
