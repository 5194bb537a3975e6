#pragma once

#include <functional>

#include "bvh/build.hpp"
#include "gpu_scene/rays/records.h"

namespace rushlight::gpu_scene {

/// Packs nodes that will stand from `first` on. `leaf(index)` gives a leaf's word, without TREE_LEAF.
std::vector<TreeNode> pack_nodes(std::span<const bvh::Node> nodes, std::uint32_t first,
                                 const std::function<std::uint32_t(std::uint32_t)>& leaf);

/// The most nodes on the way from the root to a leaf.
int depth_of(std::span<const bvh::Node> nodes);

/// A tree over a mesh's triangles, which can be fitted to any positions of its vertices.
class MeshTree {
 public:
  /// Each triangle is three vertices and its number.
  MeshTree(std::span<const uvec4> triangles, std::span<const Vec3> positions);

  struct Packed {
    std::vector<TreeNode> nodes;
    std::vector<TreeTriangle> triangles;
  };
  /// For an assembly, `instances` has that of each vertex.
  Packed pack(std::span<const Vec3> positions, std::uint32_t first_node, std::uint32_t first_triangle,
              std::span<const std::uint32_t> instances = {});

  int depth() const { return depth_; }
  std::size_t node_count() const { return nodes_.size(); }
  std::size_t triangle_count() const { return triangles_.size(); }

 private:
  std::vector<bvh::Node> nodes_;
  int depth_ = 0;
  std::vector<std::uint32_t> leaf_starts_;
  std::vector<uvec4> triangles_;  ///< Leaf by leaf.
};

}  // namespace rushlight::gpu_scene
