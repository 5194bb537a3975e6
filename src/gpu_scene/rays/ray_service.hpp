#pragma once

#include "gpu_scene/rays/changed_slots.hpp"
#include "gpu_scene/rays/top_level.hpp"

namespace rushlight::gpu_scene {

/// For Pass::cost().
inline constexpr double nanoseconds_per_ray = 1.5;

class HardwareTrees;

/// What ray queries take in place of our trees. See `Trees` in hardware/query.glsl.
struct Structures {
  gpu::BufferId top, bottoms, indices, numbers;

  void declare(gpu::Pass& pass) const { pass.read(top, bottoms, indices, numbers).with_ray_queries(); }
};

/// The scene's surfaces, for rays. Shaders take it as `Trees` (trace.glsl), and `tops` as a constant.
struct Trees {
  gpu::BufferId nodes, roots;
  TreeTops tops;
  std::uint32_t stack_size;
  std::uint32_t features;  ///< The TREES_ bits of records.h.
  std::optional<Structures> structures;

  void declare(gpu::Pass& pass) const {
    pass.variant_at(6, features);
    structures ? pass.read(*structures) : pass.read(nodes, roots).variant_at(7, stack_size);
  }
  /// Ends a pass whose shader calls trace_stream() (stream.glsl), on a stream of no more than `most_rays`.
  void cover_stream(gpu::Pass& pass, gpu::BufferId stream, std::size_t most_rays) const;
};

/// Keeps one scene's trees on the GPU, for any pass of any view. It does nothing until it is asked, and then catches up
/// with what has changed.
class RayService {
 public:
  /// Real time draws a sphere's triangles, so its rays must meet those. With exact spheres the service is the tracers':
  /// it builds better trees more slowly, and compiles out of their shaders what the scene does not need.
  enum class Spheres { tessellated, exact };

  explicit RayService(Spheres spheres = Spheres::tessellated)
      : for_tracers_(spheres == Spheres::exact), meshes_(for_tracers_) {}

  /// Call it after the world's own update. Rays count from `origin`. The scene's `rays` setting chooses the back end.
  Trees trees(gpu::FrameGraph& graph, WorldCopy& world, const SceneData& scene, dvec3 origin);

  /// A software driver takes longer to compile a variant than it saves, so it gets one for all scenes unless this is
  /// set.
  bool specializes_in_software = false;

 private:
  Trees hardware_trees(gpu::FrameGraph& graph, WorldCopy& world, const SceneData& scene, dvec3 origin);
  void write_roots(const WorldCopy& world, std::span<const std::uint32_t> slots);
  /// Lets rays start in the trees of triangles, if those are few and have one transform. Returns whether it did.
  bool bypass_instances(const TopLevel::Sources& sources, TreeTops& tops);

  bool for_tracers_;
  std::shared_ptr<HardwareTrees> hardware_;
  ChangedSlots changes_;
  MeshTrees meshes_;
  TopLevel opaque_{OPAQUE}, translucent_{TRANSLUCENT};
  gpu::Range bypass_block_;
  TreeBlock bypass_roots_{};  ///< What it holds.
  gpu::DeviceTable<std::uint32_t> roots_;
};

}  // namespace rushlight::gpu_scene
