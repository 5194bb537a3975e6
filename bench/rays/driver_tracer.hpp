#pragma once

#include "gpu/acceleration.hpp"
#include "rays/ray_sets.hpp"

namespace rushlight::bench {

/// The peer: the driver's own traversal, through VK_KHR_ray_tracing_pipeline. It gets the form that it traces fastest:
/// one compacted structure of opaque triangles, built for fast tracing, and no any-hit shader.
class DriverTracer {
 public:
  DriverTracer(gpu::FrameGraph& graph, const TriangleSoup& soup);

  /// From a list of ListedRay to one of ListedHit. With `any_hit`, a hit says only whether it is a miss.
  void trace(gpu::FrameGraph& graph, gpu::BufferId rays, gpu::BufferId hits, bool any_hit) const;

 private:
  struct Pipeline;

  std::shared_ptr<gpu::AccelerationStructure> bottom_, top_;
  std::array<std::shared_ptr<const Pipeline>, 2> pipelines_;  ///< For the closest hit, and for any.
};

}  // namespace rushlight::bench
