#include "gpu_scene/rays/top_level.hpp"

#include <algorithm>

#include "bvh/build.hpp"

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

bool TopLevel::list_few(const Sources& sources, std::size_t most, std::vector<std::uint32_t>& slots) const {
  if (std::max(settled_.slots.size(), recent_.slots.size()) > most) return false;
  std::ranges::copy_if(settled_.slots, std::back_inserter(slots),
                       [&](std::uint32_t slot) { return !is_recent(slot) && belongs(sources, slot); });
  slots.insert(slots.end(), recent_.slots.begin(), recent_.slots.end());
  return true;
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
    recent_.shape = {};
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
  settled_.shape = {};
  recent_.shape = {};
  fit(sources, settled_);
  return resting;
}

void TopLevel::fit(const Sources& sources, Tree& tree) {
  for (const std::uint32_t slot : tree.slots) {
    if (belongs(sources, slot)) continue;
    changed_in_[slot] = 0;
    tree.shape = {};
  }
  if (tree.shape.empty()) std::erase_if(tree.slots, [&](std::uint32_t slot) { return !belongs(sources, slot); });
  gpu::DeviceHeap& heap = sources.meshes.heap;
  heap.free(std::exchange(tree.range, {}));
  if (tree.slots.empty()) return;

  std::vector<bvh::Box3> boxes;
  boxes.reserve(tree.slots.size());
  for (const std::uint32_t slot : tree.slots) {
    const Aabb bounds = sources.meshes.bounds_of(sources.scene, slot);
    boxes.push_back({bounds.min - origin_, bounds.max - origin_});
  }
  std::vector<TreeBlock> blocks;
  if (tree.shape.empty() || bvh::is_worn_out(pack(sources, tree, boxes, blocks), tree.cost_when_built)) {
    heap.free(tree.range);
    tree.shape = {bvh::build_nodes(boxes), boxes};
    tree.cost_when_built = pack(sources, tree, boxes, blocks);
  }
  std::vector<std::uint32_t> slots(tree.shape.block_count() * TREE_WIDTH, ABSENT);
  tree.shape.for_each_leaf([&](std::uint32_t record, std::uint32_t leaf) { slots[record] = tree.slots[leaf]; });
  const auto list_block = static_cast<std::uint32_t>(tree.range.first + blocks.size());
  tree.leaves = list_block * words_in_block - tree.range.first * TREE_WIDTH;
  heap.write(sources.graph, tree.range, gpu::bytes_of(blocks));
  heap.write(sources.graph, {list_block, tree.range.first + tree.range.count - list_block}, gpu::bytes_of(slots));
}

float TopLevel::pack(const Sources& sources, Tree& tree, std::span<const bvh::Box3> boxes,
                     std::vector<TreeBlock>& blocks) {
  // Blocks of leaves alone have numbers, and no room. The list of slots follows the others.
  blocks.assign(tree.shape.blocks_with_nodes(), {});
  tree.range = sources.meshes.allocate(blocks.size() + tree.shape.block_count() * TREE_WIDTH / words_in_block + 1,
                                       tree.shape.block_count());
  return tree.shape.pack(boxes, tree.range.first, blocks);
}

}  // namespace rushlight::gpu_scene
