#pragma once

#include "gpu_scene/lights/light_tree.hpp"
#include "gpu_scene/rays/ray_service.hpp"
#include "realtime/paths/paths.h"
#include "realtime/view.h"

namespace rushlight::realtime {

/// All that a path can meet. Shaders take it as `PathScene` (paths.glsl), and `rules` as a constant.
struct PathScene {
  const World& world;
  Trees trees;
  Lights lights;
  LightTree tree;                  ///< Lamps are in it at their full strength, whatever shadows them in the picture.
  PathRules rules;                 ///< For one surface and all lights.
  double nanoseconds_per_surface;  ///< For Pass::cost().

  void declare(gpu::Pass& pass) const { pass.read(world, trees, lights, tree); }
};

PathScene add_path_scene(gpu::FrameGraph& graph, const Job& job, WorldCopy& world, const Trees& trees,
                         const Lights& lights, LightTreeCopy& light_tree);

/// The depth of each pixel as a ray finds it.
gpu::ImageId add_ray_depths(gpu::FrameGraph& graph, const World& world, const Trees& trees, const View& view);

}  // namespace rushlight::realtime
