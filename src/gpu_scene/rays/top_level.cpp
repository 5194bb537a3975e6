#include "gpu_scene/rays/top_level.hpp"

#include <algorithm>

namespace rushlight::gpu_scene {
namespace {

constexpr std::uint32_t updates_to_rest = 30;

/// How many instances must have come to rest to pay for building the settled tree again.
std::size_t worth_settling(std::size_t settled) {
  return 64 + settled / 16;
}

}  // namespace

bool TopLevel::belongs(const Sources& sources, std::uint32_t slot) const {
  return (sources.world.instances.flags_of(slot) & flag_) != 0 && sources.meshes.is_entrance(slot);
}

uvec2 TopLevel::roots() const {
  const auto root = [](const Tree& tree) { return tree.range.count > 0 ? tree.range.first : ABSENT; };
  return {root(settled_), root(recent_)};
}

std::vector<std::uint32_t> TopLevel::update(const Sources& sources, std::span<const std::uint32_t> slots) {
  ++updates_;
  changed_in_.resize(sources.scene.objects.capacity());
  bool has_changed = false;
  for (const std::uint32_t slot : slots) {
    has_changed |= is_recent(slot);
    if (!belongs(sources, slot)) continue;
    has_changed = true;
    if (std::exchange(changed_in_[slot], updates_) != 0) continue;
    recent_.slots.push_back(slot);
    recent_.nodes.clear();
  }
  if (!has_changed) return {};
  std::vector<std::uint32_t> settled = settle(sources);
  fit(sources, recent_);
  return settled;
}

std::vector<std::uint32_t> TopLevel::settle(const Sources& sources) {
  const bool is_first = updates_ == 1;
  std::vector<std::uint32_t> resting;
  std::ranges::copy_if(recent_.slots, std::back_inserter(resting),
                       [&](std::uint32_t slot) { return is_first || changed_in_[slot] + updates_to_rest < updates_; });
  if (settled_.slots.empty()) origin_ = sources.camera;
  if (!is_first && resting.size() <= worth_settling(settled_.slots.size())) return {};

  origin_ = sources.camera;
  for (const std::uint32_t slot : resting) changed_in_[slot] = 0;
  std::erase_if(recent_.slots, [&](std::uint32_t slot) { return !is_recent(slot); });
  settled_.slots.clear();
  for (std::uint32_t slot = 0; slot < changed_in_.size(); ++slot) {
    if (!is_recent(slot)) settled_.slots.push_back(slot);
  }
  settled_.nodes.clear();
  recent_.nodes.clear();
  fit(sources, settled_);
  return resting;
}

void TopLevel::fit(const Sources& sources, Tree& tree) {
  for (const std::uint32_t slot : tree.slots) {
    if (belongs(sources, slot)) continue;
    changed_in_[slot] = 0;
    tree.nodes.clear();
  }
  if (tree.nodes.empty()) std::erase_if(tree.slots, [&](std::uint32_t slot) { return !belongs(sources, slot); });
  gpu::DeviceHeap& heap = sources.meshes.nodes;
  heap.free(std::exchange(tree.range, {}));
  if (tree.slots.empty()) return;

  std::vector<bvh::Box3> boxes;
  boxes.reserve(tree.slots.size());
  for (const std::uint32_t slot : tree.slots) {
    const Aabb bounds = sources.meshes.bounds_of(sources.scene, slot);
    boxes.push_back({bounds.min - origin_, bounds.max - origin_});
  }
  if (tree.nodes.empty() || bvh::is_worn_out(bvh::fit_boxes(tree.nodes, boxes), tree.cost_when_built)) {
    tree.nodes = bvh::build_nodes(boxes);
    tree.cost_when_built = bvh::fit_boxes(tree.nodes, boxes);
    tree.depth = depth_of(tree.nodes);
  }
  tree.range = heap.allocate(tree.nodes.size());
  const auto slot_of = [&](std::uint32_t leaf) { return tree.slots[leaf]; };
  heap.write(sources.graph, tree.range, gpu::bytes_of(pack_nodes(tree.nodes, tree.range.first, slot_of)));
}

}  // namespace rushlight::gpu_scene
