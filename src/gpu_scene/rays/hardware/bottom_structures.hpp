#pragma once

#include <unordered_map>

#include "gpu/acceleration.hpp"
#include "gpu_scene/rays/hardware/records.h"
#include "gpu_scene/world.hpp"

namespace rushlight::gpu_scene {

/// The driver's structures of triangles: one for each mesh and posed instance, and a box for all exact spheres.
class BottomStructures {
 public:
  struct Sources {
    gpu::FrameGraph& graph;
    WorldCopy& world;
    const SceneData& scene;
    gpu::BufferId order;  ///< For gpu::StructureBuilder.
  };
  struct TriangleLists {
    gpu::BufferId indices, numbers;
  };

  /// Instances with `sphere_flag`, which is SPHERE or 0, are exact spheres.
  explicit BottomStructures(std::uint32_t sphere_flag) : sphere_flag_(sphere_flag) {}

  /// `slots` are the instances that changed. Returns the structure of each.
  std::vector<BottomStructure> update(const Sources& sources, std::span<const std::uint32_t> slots);
  TriangleLists lists(gpu::FrameGraph& graph);

 private:
  using Structure = std::shared_ptr<gpu::AccelerationStructure>;

  struct OfMesh {
    gpu::Range triangles;
    Structure at_rest;  ///< Null until a rigid instance needs it.
  };
  struct Posed {
    MeshId mesh;
    std::shared_ptr<const Pose> pose;
    Structure structure;
    int updates = 0;
  };

  /// The instance's object, if it stops rays with triangles.
  const ObjectRecord* with_triangles(const Sources& sources, std::uint32_t slot) const;
  void release_stale(const Sources& sources, std::span<const std::uint32_t> slots);
  void list_new_triangles(const Sources& sources, std::span<const std::uint32_t> slots);
  BottomStructure update_instance(const Sources& sources, std::uint32_t slot, gpu::StructureBuilder& builder,
                                  gpu::BufferId words, gpu::BufferId indices);

  std::uint32_t sphere_flag_;
  ChangeCursor mesh_cursor_;
  std::unordered_map<std::uint32_t, OfMesh> of_mesh_;
  std::unordered_map<std::uint32_t, Posed> posed_;  ///< By instance.
  Structure box_;
  gpu::RangeAllocator triangles_;
  gpu::GrowingBuffer indices_, numbers_;
};

}  // namespace rushlight::gpu_scene
