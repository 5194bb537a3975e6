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
  /// Of the settled and the recent tree, or ABSENT.
  uvec2 roots() const;
  dvec3 origin() const { return origin_; }
  int depth() const { return std::max(settled_.depth, recent_.depth); }

 private:
  struct Tree {
    std::vector<std::uint32_t> slots;
    std::vector<bvh::Node> nodes;
    float cost_when_built = 0;
    int depth = 0;
    gpu::Range range;
  };

  bool belongs(const Sources& sources, std::uint32_t slot) const;
  std::vector<std::uint32_t> settle(const Sources& sources);
  void fit(const Sources& sources, Tree& tree);

  std::uint32_t flag_;
  Tree settled_, recent_;
  std::vector<std::uint32_t> changed_in_;  ///< By slot: the last update in which it did, while it is in `recent_`.
  std::uint32_t updates_ = 0;
  dvec3 origin_{0};
};

}  // namespace rushlight::gpu_scene
