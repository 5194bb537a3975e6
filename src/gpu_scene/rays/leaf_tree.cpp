#include "gpu_scene/rays/leaf_tree.hpp"

#include <algorithm>
#include <bit>

#include "bvh/binary_tree.hpp"
#include "bvh/build.hpp"
#include "gpu_scene/rays/triangle_pairs.hpp"

namespace rushlight::gpu_scene {

namespace {

/// Much of the slow build runs on one thread, so a larger tree would take many seconds.
constexpr std::size_t most_leaves_for_best = 1 << 20;

}  // namespace

LeafTree::LeafTree(std::vector<TreeLeaf> leaves, Quality quality) : leaves_(std::move(leaves)) {
  if (quality == Quality::best && leaves_.size() <= most_leaves_for_best) {
    std::vector<bvh::TrianglePair> pairs;
    for (const TreeLeaf& leaf : leaves_) pairs.push_back(std::to_array(leaf.corners));
    bvh::BinaryTree binary = bvh::build_with_spatial_splits(pairs);
    bvh::reinsert_subtrees(binary);
    bvh::CollapsedTree wide = bvh::collapse_tree(binary);
    shape_ = {wide.nodes, wide.boxes};
    sources_ = std::move(wide.items);
    boxes_ = std::move(wide.boxes);
    return;
  }
  for (std::uint32_t index = 0; index < leaves_.size(); ++index) {
    sources_.push_back(index);
    boxes_.push_back(box_round(leaves_[index]));
  }
  shape_ = {bvh::build_nodes(boxes_), boxes_};
}

void LeafTree::pack(std::uint32_t first_block, std::span<TreeBlock> blocks) const {
  std::ranges::fill(blocks, TreeBlock{});
  shape_.pack(boxes_, first_block, blocks);
  shape_.for_each_leaf([&](std::uint32_t record, std::uint32_t leaf) {
    blocks[record / TREE_WIDTH][record % TREE_WIDTH] = std::bit_cast<TreeNode>(leaves_[sources_[leaf]]);
  });
}

}  // namespace rushlight::gpu_scene
