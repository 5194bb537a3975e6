#include "gpu_scene/rays/packed_tree.hpp"

#include <algorithm>

namespace rushlight::gpu_scene {
namespace {

bvh::Box3 box_round(uvec4 triangle, std::span<const Vec3> positions) {
  bvh::Box3 box;
  for (int corner = 0; corner < 3; ++corner)
    box.grow({to_glm(positions[triangle[corner]]), to_glm(positions[triangle[corner]])});
  return box;
}

}  // namespace

std::vector<TreeNode> pack_nodes(std::span<const bvh::Node> nodes, std::uint32_t first,
                                 const std::function<std::uint32_t(std::uint32_t)>& leaf) {
  std::vector<TreeNode> packed;
  packed.reserve(nodes.size());
  for (const bvh::Node& node : nodes) {
    bvh::Box3 all;
    for (int slot = 0; slot < bvh::node_width; ++slot) {
      if (node.children[slot] != bvh::no_index) all.grow(node.box(slot));
    }
    // Every box is widened a little, for the rounding in the GPU's test.
    const vec3 step =
        (all.max - all.min) / 252.0f + (1e-6f * optics::max_component(glm::abs(all.min) + glm::abs(all.max)) + 1e-30f);
    const vec3 corner = all.min - step;
    TreeNode& out = packed.emplace_back(TreeNode{.corner = {corner, 0}, .step = {step, 0}});
    for (int slot = 0; slot < bvh::node_width; ++slot) {
      const std::uint32_t child = node.children[slot];
      const bool empty = child == bvh::no_index;
      out.children[slot] = empty                   ? ABSENT
                           : child & bvh::leaf_bit ? TREE_LEAF | leaf(child & ~bvh::leaf_bit)
                                                   : first + child;
      const uvec3 low = empty ? vec3(255) : glm::clamp((node.box(slot).min - corner) / step - 0.25f, 0.0f, 255.0f);
      const uvec3 high = empty ? vec3(0) : glm::clamp((node.box(slot).max - corner) / step + 1.25f, 0.0f, 255.0f);
      for (int axis = 0; axis < 3; ++axis) {
        out.planes[axis][slot / 4] |= low[axis] << 8 * (slot % 4);
        out.planes[axis][2 + slot / 4] |= high[axis] << 8 * (slot % 4);
      }
      for (int octant = 0; octant < 4; ++octant) out.orders[octant] |= (node.order[slot] >> 3 * octant & 7) << 3 * slot;
    }
  }
  return packed;
}

int depth_of(std::span<const bvh::Node> nodes) {
  std::vector<int> depths(nodes.size(), 1);
  for (std::size_t parent = 0; parent < nodes.size(); ++parent) {
    for (const std::uint32_t child : nodes[parent].children) {
      if (!(child & bvh::leaf_bit)) depths[child] = depths[parent] + 1;
    }
  }
  return nodes.empty() ? 0 : std::ranges::max(depths);
}

MeshTree::MeshTree(std::span<const uvec4> triangles, std::span<const Vec3> positions) {
  std::vector<bvh::BuildBox> boxes;
  boxes.reserve(triangles.size());
  for (const uvec4 triangle : triangles)
    boxes.emplace_back(box_round(triangle, positions), static_cast<std::uint32_t>(boxes.size()));
  bvh::Topology topology = bvh::build_topology(std::move(boxes), TRIANGLES_IN_LEAF);
  nodes_ = std::move(topology.nodes);
  depth_ = depth_of(nodes_);
  leaf_starts_ = std::move(topology.leaf_starts);
  for (const bvh::BuildBox& box : topology.boxes) triangles_.push_back(triangles[box.number()]);
}

MeshTree::Packed MeshTree::pack(std::span<const Vec3> positions, std::uint32_t first_node, std::uint32_t first_triangle,
                                std::span<const std::uint32_t> instances) {
  Packed packed;
  packed.triangles.reserve(triangles_.size());
  std::vector<bvh::Box3> leaves(leaf_starts_.size() - 1);
  for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    for (std::uint32_t index = leaf_starts_[leaf]; index < leaf_starts_[leaf + 1]; ++index) {
      const uvec4 triangle = triangles_[index];
      leaves[leaf].grow(box_round(triangle, positions));
      packed.triangles.push_back({to_glm(positions[triangle.x]),
                                  triangle.w,
                                  to_glm(positions[triangle.y]),
                                  instances.empty() ? ABSENT : instances[triangle.x],
                                  {to_glm(positions[triangle.z]), 0}});
    }
  }
  bvh::fit_boxes(nodes_, leaves);
  packed.nodes = pack_nodes(nodes_, first_node, [&](std::uint32_t leaf) {
    return (first_triangle + leaf_starts_[leaf]) * TRIANGLES_IN_LEAF +
           (leaf_starts_[leaf + 1] - leaf_starts_[leaf] - 1);
  });
  return packed;
}

}  // namespace rushlight::gpu_scene
