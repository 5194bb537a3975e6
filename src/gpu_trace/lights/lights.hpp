#pragma once

#include "gpu_scene/lights/patterns.hpp"
#include "gpu_scene/world.hpp"
#include "gpu_trace/records.h"
#include "trace/lights/lights.hpp"
#include "trace/lights/sky.hpp"
#include "view/backend.hpp"

// The CPU tracers' lists and tables of light, on the GPU.
namespace rushlight::gpu_trace {

/// An array that is sent whole when it changes.
class Table {
 public:
  void set(gpu::FrameGraph& graph, std::span<const std::byte> bytes);
  gpu::BufferId in(gpu::FrameGraph& graph) const { return buffer_ ? graph.import(buffer_) : graph.upload({}); }

 private:
  std::shared_ptr<gpu::Buffer> buffer_;
};

/// Shaders take `buffers` as LightBuffers (arguments.glsl).
struct FrameLights {
  std::array<gpu::BufferId, 7> buffers;
  LightsSetup setup;
  std::uint32_t features;
};

class LightTables {
 public:
  /// Call it after the world's own update.
  void update(gpu::FrameGraph& graph, const WorldCopy& world, const Job& job, trace::Lights::Points points);
  /// For rays that count from `origin`.
  FrameLights in(gpu::FrameGraph& graph, const Job& job, dvec3 origin);

 private:
  void send_sources(gpu::FrameGraph& graph, const SceneData& scene);
  void send_glowing(gpu::FrameGraph& graph);

  trace::Lights lights_;
  Patterns patterns_;
  std::uint32_t source_count_ = 0, first_glowing_ = 0;
  Table sources_, glowing_, first_of_object_, nodes_, leaves_, lamp_nodes_;
};

/// Shaders take `buffers` as SkyBuffers.
struct FrameSky {
  std::array<gpu::BufferId, 4> buffers;
  SkySetup setup;
};

class SkyTables {
 public:
  FrameSky in(gpu::FrameGraph& graph, const Environment& environment);

 private:
  trace::Sky sky_;
  std::shared_ptr<const Image> sent_;
  Table map_, irradiance_, row_shares_, cell_shares_;
};

}  // namespace rushlight::gpu_trace
