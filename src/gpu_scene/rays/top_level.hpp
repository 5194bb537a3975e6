#pragma once

#include "gpu_scene/rays/mesh_trees.hpp"

namespace rushlight::gpu_scene {

/// Two trees over the instances of one kind: those that have long stood still, and those that have lately changed. A
/// change thus costs no more than the second tree.
class TopLevel {
 public:
  struct Sources {
    gpu::FrameGraph& graph;
    const WorldCopy& world;
    const SceneData& scene;
    MeshTrees& meshes;
    dvec3 camera;
  };

  /// Of the instances with this flag.
  explicit TopLevel(std::uint32_t flag) : flag_(flag) {}

  /// `slots` are the instances that changed. Returns those that have now moved to the settled tree.
  std::vector<std::uint32_t> update(const Sources& sources, std::span<const std::uint32_t> slots);

  /// The settled tree keeps a leaf for such an instance until it is next built, and rays must pass that by.
  bool is_recent(std::uint32_t slot) const { return slot < changed_in_.size() && changed_in_[slot] != 0; }
  /// Of the settled and the recent tree, as TreeTops has them.
  uvec2 roots() const { return {settled_.range.first, recent_.range.first}; }
  std::uint32_t trees() const { return (settled_.range.count > 0 ? 1 : 0) | (recent_.range.count > 0 ? 2 : 0); }
  uvec2 leaves() const { return {settled_.leaves, recent_.leaves}; }
  /// Adds its instances to `slots`, unless there may be more than `most`. Returns whether it did.
  bool list_few(const Sources& sources, std::size_t most, std::vector<std::uint32_t>& slots) const;
  dvec3 origin() const { return origin_; }
  int depth() const { return std::max(settled_.shape.depth(), recent_.shape.depth()); }

 private:
  struct Tree {
    std::vector<std::uint32_t> slots;
    WideTree shape;
    float cost_when_built = 0;
    std::uint32_t leaves = 0;
    gpu::Range range;
  };

  bool belongs(const Sources& sources, std::uint32_t slot) const;
  std::vector<std::uint32_t> settle(const Sources& sources);
  void fit(const Sources& sources, Tree& tree);
  /// Returns the cost of the tree.
  static float pack(const Sources& sources, Tree& tree, std::span<const bvh::Box3> boxes,
                    std::vector<TreeBlock>& blocks);

  std::uint32_t flag_;
  Tree settled_, recent_;
  std::vector<std::uint32_t> changed_in_;  ///< By slot: the last update in which it did, while it is in `recent_`.
  std::uint32_t updates_ = 0;
  dvec3 origin_{0};
};

}  // namespace rushlight::gpu_scene
