#pragma once

#include "gpu_scene/rays/ray_service.hpp"
#include "gpu_trace/billboards/billboard_tree.hpp"
#include "gpu_trace/lights/lights.hpp"
#include "trace/options.hpp"

namespace rushlight::gpu_trace {

/// The number of `has_billboards`, in billboards/meet.glsl.
inline constexpr int billboards_variant = 3;

/// All that rays read, in the graph of one submission. Shaders take it through arguments.glsl.
struct FrameScene {
  /// Starts a pass that shades. Its own buffers and constants follow.
  gpu::Pass& shading(gpu::FrameGraph& graph, const gpu::Shader& shader) const;
  /// The same, for a shader that defines TRACES_RAYS.
  gpu::Pass& tracing(gpu::FrameGraph& graph, const gpu::Shader& shader) const {
    return shading(graph, shader).read(trees).constants(trees.tops);
  }
  bool has(std::uint32_t feature) const { return (features & feature) != 0; }

  World world;
  Trees trees;
  std::vector<gpu::BufferId> tables;  ///< Of the lights, the sky, the fog and the billboards.
  dvec3 origin;                       ///< That rays count from.
  Setup setup;
  std::uint32_t features;
};

/// Keeps one scene on the GPU for a tracer.
class SceneCopy {
 public:
  SceneCopy(RendererKind kind, const SceneData& scene) : kind_(kind), identity_(scene.identity) {}

  bool is_of(const SceneData& scene) const { return scene.identity == identity_; }
  /// Sends what has changed.
  FrameScene in(gpu::FrameGraph& graph, const Job& job, const trace::TraceOptions& options);

 private:
  dvec3 choose_origin(const Job& job);

  RendererKind kind_;
  std::uint32_t identity_;
  WorldCopy world_;
  WorldCursor cursor_;
  RayService rays_{RayService::Spheres::exact};
  LightTables lights_;
  SkyTables sky_;
  BillboardTree billboards_;
  Aabb bounds_;
  ChangeCursor object_cursor_, mesh_cursor_;
};

}  // namespace rushlight::gpu_trace
