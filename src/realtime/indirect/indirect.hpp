#pragma once

#include <functional>

#include "realtime/indirect/records.h"
#include "realtime/paths/paths.hpp"
#include "realtime/scene_changes.hpp"
#include "realtime/surfaces/surfaces.hpp"

namespace rushlight::realtime {

/// The light that reaches each pixel's rough lobes from the sky and from other surfaces. See ambient.glsl.
struct GatheredLight {
  gpu::ImageId indirect_light, lobes;
};

/// Gathers that with a path for every other pixel, and denoises it over frames and pixels.
class FinalGather {
 public:
  struct Inputs {
    const Job& job;
    const Surfaces& surfaces;
    const PathScene& scene;
    const SceneChanges& changes;
    LightTree sampled_tree;  ///< For emitter_highlights.glsl.
    std::uint32_t round;
    /// Called before each pass of paths, of which a still has many.
    std::function<CacheView()> update_cache;
  };

  GatheredLight add(gpu::FrameGraph& graph, const Inputs& inputs);

 private:
  std::uint32_t passes_ = 0;
  ivec2 block_{};
};

}  // namespace rushlight::realtime
