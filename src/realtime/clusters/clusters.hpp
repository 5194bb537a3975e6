#pragma once

#include "gpu_scene/lights/lights.hpp"
#include "realtime/surfaces/surfaces.hpp"

namespace rushlight::realtime {

/// Which lamps of one batch may reach each part of the view. Shaders read it through clusters.glsl.
struct Clusters {
  gpu::BufferId tiles, pool;
  double lamps_per_pixel = 0;  ///< An estimate of how many lie along a ray, for Pass::cost().

  void declare(gpu::Pass& pass) const { pass.read(tiles, pool); }
};

/// One for each batch, and at least one. Without `lights_the_air` they hold only at the opaque surfaces.
std::vector<Clusters> add_light_clusters(gpu::FrameGraph& graph, const Job& job, const Lights& lights, const Surfaces& surfaces,
                                         bool lights_the_air);

/// How many lamps each pixel's cluster has.
gpu::ImageId add_lamp_counts(gpu::FrameGraph& graph, std::span<const Clusters> batches, const Surfaces& surfaces);

}  // namespace rushlight::realtime
