#pragma once

#include "gpu_scene/lights/lights.hpp"
#include "gpu_scene/rays/ray_service.hpp"
#include "realtime/clusters/clusters.hpp"
#include "realtime/paths/paths.h"

namespace rushlight::realtime {

/// All that a path can meet. Shaders take it as `PathScene` (paths.glsl), and `rules` as a constant.
struct PathScene {
  const World& world;
  Trees trees;
  Lights lights;
  gpu::BufferId grid;
  PathRules rules;                 ///< For one surface and all lights.
  double nanoseconds_per_surface;  ///< For Pass::cost().

  void declare(gpu::Pass& pass) const { pass.read(world, trees, lights, grid); }
};

PathScene add_path_scene(gpu::FrameGraph& graph, const World& world, const Trees& trees, const Lights& lights,
                         std::span<const Clusters> batches, float emission_scale);

/// The depth of each pixel as a ray finds it.
gpu::ImageId add_ray_depths(gpu::FrameGraph& graph, const World& world, const Trees& trees, const View& view);

}  // namespace rushlight::realtime
