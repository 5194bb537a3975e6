#pragma once

#include "realtime/environment/sky.hpp"
#include "realtime/fog/media.hpp"
#include "realtime/lights/clusters.hpp"
#include "realtime/shadows/shadows.hpp"

namespace rushlight::realtime {

/// What direct.glsl needs.
struct Direct {
  Lights lights;
  std::vector<Clusters> batches;
  Shadows shadows;
  Media fog;
};

/// What ambient.glsl needs.
struct Ambient {
  Sky sky;
  gpu::ImageId occlusion, surroundings;

  void declare(gpu::Pass& pass) const { pass.read(sky, occlusion, surroundings); }
};

// Each of these adds to Surfaces::light.

void add_direct_light(gpu::FrameGraph& graph, const Surfaces& surfaces, const Direct& direct, const Sky& sky);

/// It also fills the background.
void add_ambient_light(gpu::FrameGraph& graph, const Surfaces& surfaces, const Ambient& ambient);

/// Shows the sphere and rectangle lights themselves, and puts their depths among the surfaces'.
void add_glowing_lamps(gpu::FrameGraph& graph, const Surfaces& surfaces, const Lights& lights);

}  // namespace rushlight::realtime
