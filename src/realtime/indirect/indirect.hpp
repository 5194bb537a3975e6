#pragma once

#include "realtime/indirect/records.h"
#include "realtime/radiance_cache/radiance_cache.hpp"
#include "realtime/surfaces/surfaces.hpp"

namespace rushlight::realtime {

/// The light that reaches each pixel's rough lobes from the sky and from other surfaces. See ambient.glsl.
struct GatheredLight {
  gpu::ImageId indirect_light, lobes;
  gpu::ImageId changes;  ///< For each tile of the picture: see find_changes.comp.
};

/// Gathers that with a path for every other pixel, and denoises it over frames and pixels.
class FinalGather {
 public:
  struct Inputs {
    const Job& job;
    const Surfaces& surfaces;
    Bounces& bounces;      ///< Its cache is brought up to date.
    RadianceCache* cache;  ///< Null for one bounce.
    const SceneChanges& changes;
    LightTree sampled_tree;  ///< For emitter_highlights.glsl.
    std::uint32_t round;
    SharedUpdate* shared;  ///< Null for a view that brings the cache up to date by itself.
  };

  GatheredLight add(gpu::FrameGraph& graph, const Inputs& inputs);

 private:
  std::uint32_t passes_ = 0;
  std::uint32_t cache_updates_ = 0;  ///< After its own last.
  ivec2 block_{};
};

}  // namespace rushlight::realtime
