#pragma once

#include <map>

#include "gpu_scene/rays/assemblies.hpp"
#include "gpu_scene/rays/draft_tree.hpp"
#include "gpu_scene/rays/leaf_tree.hpp"

namespace rushlight::gpu_scene {

/// The trees of triangles: one for each mesh, posed instance or assembly. One that is needed within a sequence starts
/// as a draft, and is built again in the background.
class MeshTrees {
 public:
  /// For the tracers, spheres get SPHERE_ROOT in place of a tree, and trees are worth a slower build.
  explicit MeshTrees(bool for_tracers) : for_tracers_(for_tracers) {}

  /// `slots` are the instances that changed. Returns those, and any others whose tree did.
  std::vector<std::uint32_t> update(gpu::FrameGraph& graph, const WorldCopy& world, const SceneData& scene,
                                    std::span<const std::uint32_t> slots);
  /// After update(): puts the trees that are due in the place of their drafts. Returns the instances that have those.
  std::vector<std::uint32_t> replace_drafts(gpu::FrameGraph& graph, const WorldCopy& world);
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
  struct Build;
  struct Resident {
    MeshId mesh;
    gpu::Range blocks;
    TreeNode root{};               ///< For the tracers.
    std::shared_ptr<Build> draft;  ///< While it has one: what will take its place.
    // Only for a posed copy, whose blocks end with the list of its nodes' records.
    std::shared_ptr<const Pose> pose;
    std::uint32_t list = 0;  ///< In words of the heap.
    std::vector<std::uint32_t> level_starts;
  };
  struct Build {
    Resident* resident;
    LeafTree::Quality quality;
    std::vector<TreePart> parts;
    std::uint32_t assembly = ABSENT;
  };

  /// Returns the slots of those that changed, sorted.
  std::vector<std::uint32_t> release_changed_meshes(const WorldCopy& world);
  /// Null if it needs no tree. Adds the tree to `builds` if it is new.
  Resident* resident_for(const WorldCopy& world, const SceneData& scene, std::uint32_t slot,
                         std::vector<Build>& builds);
  void build(gpu::FrameGraph& graph, std::span<const Build> builds);
  void draft(gpu::FrameGraph& graph, const Build& build);
  void start_builds(const WorldCopy& world);
  void release(std::map<std::uint32_t, Resident>& all, std::uint32_t key);

  bool for_tracers_;
  ChangeCursor mesh_cursor_;
  Backlog<Build, LeafTree> backlog_;
  std::vector<std::weak_ptr<Build>> waiting_;  ///< For their meshes to be cut again.
  std::uint32_t replaced_in_frame_ = 0;
  Assemblies assemblies_;
  std::map<std::uint32_t, Resident> of_mesh_, of_posed_, of_assembly_;
  std::vector<std::uint32_t> roots_;
  std::vector<std::uint32_t> newly_posed_;  ///< Instances.
  int depth_ = 0;
};

}  // namespace rushlight::gpu_scene
