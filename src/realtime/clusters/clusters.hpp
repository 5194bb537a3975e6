#pragma once

#include "gpu_scene/lights/lights.hpp"
#include "realtime/surfaces/surfaces.hpp"

namespace rushlight::realtime {

/// About how many lamps reach a pixel's ray, and a point on it. For Pass::cost().
struct LampDensity {
  double along_ray = 0, at_point = 0;
};

/// What one lamp adds to it, by its size in the picture.
LampDensity density_of(const WorldLight& lamp, const Projection& camera);

/// Which lamps of one batch may reach each part of the view. Shaders read it through clusters.glsl.
struct Clusters {
  gpu::BufferId tiles, pool;
  LampDensity density;

  void declare(gpu::Pass& pass) const { pass.read(tiles, pool); }
};

/// One for each batch, and at least one. Without `lights_the_air` they hold only at the opaque surfaces.
/// `slots` has the scene's slot of each lamp, or is empty if they are in their slots.
std::vector<Clusters> add_light_clusters(gpu::FrameGraph& graph, const Job& job, const Lights& lights,
                                         std::span<const std::uint32_t> slots, const Surfaces& surfaces,
                                         bool lights_the_air);

/// How many lamps each pixel's cluster has.
gpu::ImageId add_lamp_counts(gpu::FrameGraph& graph, std::span<const Clusters> batches, const Surfaces& surfaces);

}  // namespace rushlight::realtime
