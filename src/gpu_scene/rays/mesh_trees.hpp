#pragma once

#include <map>

#include "gpu_scene/rays/assemblies.hpp"
#include "gpu_scene/rays/packed_tree.hpp"

namespace rushlight::gpu_scene {

/// The trees of triangles: one for each mesh, posed instance or assembly.
class MeshTrees {
 public:
  /// Instances with `sphere_flag`, which is SPHERE or 0, get SPHERE_ROOT in place of a tree.
  explicit MeshTrees(std::uint32_t sphere_flag) : sphere_flag_(sphere_flag) {}

  /// `slots` are the instances that changed. Returns those, and any others whose tree did.
  std::vector<std::uint32_t> update(gpu::FrameGraph& graph, const WorldCopy& world, const SceneData& scene,
                                    std::span<const std::uint32_t> slots);

  /// The first node of an instance's tree, or ABSENT if it draws nothing.
  std::uint32_t root_of(std::uint32_t slot) const { return roots_[slot]; }
  /// Whether an instance has a tree, and stands for it: of an assembly's parts only one does.
  bool is_entrance(std::uint32_t slot) const;
  /// Round the tree of such an instance, in the world.
  Aabb bounds_of(const SceneData& scene, std::uint32_t slot) const;
  bool has_spheres(const WorldCopy& world) const {
    return sphere_flag_ != 0 && world.instances.ids_by_flag[std::countr_zero(SPHERE)] > 0;
  }
  /// No tree is deeper.
  int depth() const { return depth_; }

  gpu::DeviceHeap nodes{sizeof(TreeNode)};  ///< The trees of instances are here too.
  gpu::DeviceHeap triangles{sizeof(TreeTriangle)};

 private:
  struct Resident {
    std::optional<MeshTree> tree;  ///< Kept only for a posed copy, which is fitted again and again.
    MeshId mesh;
    std::shared_ptr<const Pose> pose;
    gpu::Range nodes, triangles;
  };

  /// Returns the slots of those that changed, sorted.
  std::vector<std::uint32_t> release_changed_meshes(const SceneData& scene);
  void update_assemblies(gpu::FrameGraph& graph, const WorldCopy& world, const SceneData& scene,
                         const Assemblies::Changes& changes);
  void update_meshes(gpu::FrameGraph& graph, const WorldCopy& world, const SceneData& scene,
                     std::span<const std::uint32_t> slots);
  void allocate(Resident& resident, const MeshTree& tree);
  void write(gpu::FrameGraph& graph, const Resident& resident, const MeshTree::Packed& packed);
  void release(std::map<std::uint32_t, Resident>& all, std::uint32_t key);

  std::uint32_t sphere_flag_;
  ChangeCursor mesh_cursor_;
  Assemblies assemblies_;
  std::map<std::uint32_t, Resident> of_mesh_, of_posed_, of_assembly_;
  std::vector<std::uint32_t> roots_;
  int depth_ = 0;
};

}  // namespace rushlight::gpu_scene
