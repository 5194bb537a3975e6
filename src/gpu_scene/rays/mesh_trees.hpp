#pragma once

#include <map>

#include "gpu_scene/rays/assemblies.hpp"
#include "gpu_scene/rays/leaf_tree.hpp"

namespace rushlight::gpu_scene {

/// The trees of triangles: one for each mesh, posed instance or assembly.
class MeshTrees {
 public:
  /// For the tracers, spheres get SPHERE_ROOT in place of a tree, and trees are worth a slower build.
  explicit MeshTrees(bool for_tracers) : for_tracers_(for_tracers) {}

  /// `slots` are the instances that changed. Returns those, and any others whose tree did.
  std::vector<std::uint32_t> update(gpu::FrameGraph& graph, const WorldCopy& world, const SceneData& scene,
                                    std::span<const std::uint32_t> slots);
  /// Sends the heap, and fits the trees whose pose has changed.
  gpu::BufferId flush(gpu::FrameGraph& graph, const World& world);

  /// The first block of an instance's tree, or ABSENT if it draws nothing.
  std::uint32_t root_of(std::uint32_t slot) const { return roots_[slot]; }
  /// Whether an instance has a tree, and stands for it: of an assembly's parts only one does.
  bool is_entrance(std::uint32_t slot) const;
  /// Round the tree of such an instance, in the world.
  Aabb bounds_of(const SceneData& scene, std::uint32_t slot) const;
  /// Null unless such an instance leads an assembly that no part has left.
  const TreeNode* root_of_whole_assembly(std::uint32_t slot) const;
  /// No tree is deeper.
  int depth() const { return depth_; }

  /// Throws Error if the heap has no numbers left for those, or for `numbered` blocks from the same start.
  gpu::Range allocate(std::size_t blocks, std::size_t numbered = 0);

  gpu::DeviceHeap heap{sizeof(TreeBlock)};  ///< The trees of instances are here too.

 private:
  struct Resident {
    MeshId mesh;
    gpu::Range blocks;
    TreeNode root{};
    // Only for a posed copy, whose blocks end with the list of its nodes' records.
    std::shared_ptr<const Pose> pose;
    std::uint32_t list = 0;  ///< In words of the heap.
    std::vector<std::uint32_t> level_starts;
  };
  struct Build {
    Resident* resident;
    LeafTree::Quality quality;
    std::function<std::vector<TreeLeaf>()> leaves;
  };

  /// Returns the slots of those that changed, sorted.
  std::vector<std::uint32_t> release_changed_meshes(const SceneData& scene);
  /// Null if it needs no tree. Adds the tree to `builds` if it is new.
  Resident* resident_for(const WorldCopy& world, const SceneData& scene, std::uint32_t slot,
                         std::vector<Build>& builds);
  void build(gpu::FrameGraph& graph, std::span<const Build> builds);
  void release(std::map<std::uint32_t, Resident>& all, std::uint32_t key);

  bool for_tracers_;
  ChangeCursor mesh_cursor_;
  Assemblies assemblies_;
  std::map<std::uint32_t, Resident> of_mesh_, of_posed_, of_assembly_;
  std::vector<std::uint32_t> roots_;
  std::vector<std::uint32_t> newly_posed_;  ///< Instances.
  int depth_ = 0;
};

}  // namespace rushlight::gpu_scene
