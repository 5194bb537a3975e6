#pragma once

#include <map>

#include "gpu_scene/rays/assemblies.hpp"
#include "gpu_scene/rays/packed_tree.hpp"

namespace rushlight::gpu_scene {

/// For Pass::cost().
inline constexpr double nanoseconds_per_ray = 1.5;

/// The scene's opaque surfaces, for rays. Shaders take it as `Trees` (trace.glsl), and `tops` as a constant.
struct Trees {
  gpu::BufferId nodes, triangles, roots;
  TreeTops tops;

  void declare(gpu::Pass& pass) const { pass.read(nodes, triangles, roots); }
};

/// Keeps one scene's trees on the GPU.
class TreesCopy {
 public:
  Trees update(gpu::FrameGraph& graph, WorldCopy& world, const SceneData& scene, dvec3 camera);

 private:
  struct Resident {
    std::optional<MeshTree> tree;  ///< Kept only for a posed copy, which is fitted again and again.
    MeshId mesh;
    std::shared_ptr<const Pose> pose;
    gpu::Range nodes, triangles;
  };
  /// A tree of instances. One that has moved on or gone does no harm there: rays test it as it is now.
  struct Top {
    std::vector<std::uint32_t> slots;
    std::vector<bvh::Node> nodes;
    float cost_when_built = 0;
    gpu::Range range;
  };

  /// Returns the slots of those that changed, sorted.
  std::vector<std::uint32_t> release_changed_meshes(const SceneData& scene);
  void update_assemblies(gpu::FrameGraph& graph, const WorldCopy& world, const SceneData& scene,
                         const Assemblies::Changes& changes);
  void update_meshes(gpu::FrameGraph& graph, const WorldCopy& world, const SceneData& scene,
                     std::span<const std::uint32_t> slots);
  void update_instances(gpu::FrameGraph& graph, const WorldCopy& world, const SceneData& scene,
                        std::span<const std::uint32_t> slots, dvec3 camera);
  void fit(gpu::FrameGraph& graph, const WorldCopy& world, const SceneData& scene, Top& top);
  bool is_leaf(const WorldCopy& world, std::uint32_t slot) const;
  void release(std::map<std::uint32_t, Resident>& all, std::uint32_t key);

  ChangeCursor mesh_cursor_;
  std::shared_ptr<InstanceChanges> instance_changes_;
  Assemblies assemblies_;
  std::map<std::uint32_t, Resident> of_mesh_, of_posed_, of_assembly_;
  Top settled_, recent_;
  std::vector<std::uint32_t> changed_in_;  ///< By slot: the last frame in which it did, since it joined `recent_`.
  std::uint32_t frame_ = 0;
  dvec3 origin_{0};
  gpu::DeviceHeap nodes_{sizeof(TreeNode)};
  gpu::DeviceHeap triangles_{sizeof(TreeTriangle)};
  gpu::DeviceTable<std::uint32_t> roots_;
};

}  // namespace rushlight::gpu_scene
