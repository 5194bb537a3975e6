#pragma once

#include "gpu/frame_graph.hpp"
#include "realtime/environment/sky.h"
#include "view/environment.hpp"

namespace rushlight::realtime {

/// The environment in this frame's graph. Shaders read it through sky.glsl, and take `factors` as a constant.
struct Sky {
  SkyFactors factors;
  gpu::ImageId map, glossy, diffuse, brdf_table;

  bool shines() const { return factors.scale != vec3(0); }
  void declare(gpu::Pass& pass) const { pass.read(map, glossy, diffuse, brdf_table); }
};

/// Filters an environment map whenever it changes.
class SkyFilter {
 public:
  Sky follow(gpu::FrameGraph& graph, const Environment& environment);

 private:
  void filter(gpu::FrameGraph& graph);

  std::shared_ptr<const Image> source_;
  std::shared_ptr<gpu::Image> map_, glossy_, diffuse_, brdf_table_;
};

}  // namespace rushlight::realtime
