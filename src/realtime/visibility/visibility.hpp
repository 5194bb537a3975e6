#pragma once

#include "gpu_scene/rays/ray_service.hpp"
#include "realtime/raster/culling.hpp"
#include "view/projection.hpp"

namespace rushlight::realtime {

/// The nearest triangle in each pixel. Shaders read it through visibility.glsl.
struct Visibility {
  Size size;
  gpu::BufferId samples;
  gpu::ImageId ids, depths;

  void declare(gpu::Pass& pass) const { pass.read(samples).read("visible_ids", ids).read("visible_depths", depths); }
};

/// The last frame in which the camera saw each instance and meshlet. It is only a guess at what to draw first.
struct VisibilityHistory {
  gpu::GrowingBuffer instances, meshlets;
  std::uint32_t frame = 0;
};

/// Draws the instances with any flag of `draws`. With `seen`, it skips what is hidden, once a frame. A `section` times
/// all of its passes under one name.
Visibility add_visibility(gpu::FrameGraph& graph, const World& world, Rasterizer rasterizer,
                          const Projection& projection, std::uint32_t draws, VisibilityHistory* seen,
                          const char* section = nullptr);

/// For cameras of one size, by the compute rasteriser. Each one's rows follow those of the last.
Visibility add_stacked_visibility(gpu::FrameGraph& graph, const World& world, std::span<const Projection> cameras,
                                  std::uint32_t draws);

/// Gives the trees for rays that count from a point.
using TreesAt = std::function<Trees(dvec3 origin)>;

/// The same by rays, for any lens, and of translucent surfaces too.
Visibility add_traced_visibility(gpu::FrameGraph& graph, const World& world, std::span<const Projection> cameras,
                                 const TreesAt& trees_at);

}  // namespace rushlight::realtime
