#pragma once

#include "realtime/clusters/clusters.hpp"
#include "realtime/environment/sky.hpp"
#include "realtime/fog/media.hpp"
#include "realtime/paths/paths.hpp"
#include "realtime/sampled_light/traced_lights.hpp"
#include "realtime/shadows/light_split.hpp"

namespace rushlight::realtime {

/// What direct.glsl needs.
struct DirectLighting {
  Lights lights;  ///< LightSplit::clustered.
  std::vector<Clusters> batches;
  Shadows shadows;
  Media fog;
  std::optional<TracedLights> traced;  ///< None if no such light reaches the view.

  /// For Pass::cost(): of lighting one point with so many lamps.
  double nanoseconds(double lamps) const;
};

/// What ambient.glsl needs.
struct AmbientLighting {
  Sky sky;
  gpu::ImageId occlusion, indirect_light, gathered_lobes;
  gpu::ImageId changes;  ///< GatheredLight::changes, or none.
  bool has_gathered_gloss = false;
  const Bounces* bounces = nullptr;  ///< Null with `indirect=off`.

  void declare(gpu::Pass& pass) const {
    pass.read(sky).read("ambient_occlusion", occlusion).read("indirect_light", indirect_light);
    pass.read("gathered_lobes", gathered_lobes);
  }
};

// Each of these adds to Surfaces::light.

/// `sun_rays` are those of add_sun_rays(), or none if it is not needed.
void add_direct_light(gpu::FrameGraph& graph, const Surfaces& surfaces, const DirectLighting& direct,
                      gpu::BufferId sun_rays, const Sky& sky);

/// It also fills the background.
void add_ambient_light(gpu::FrameGraph& graph, const Surfaces& surfaces, const AmbientLighting& ambient);

/// Shows the sphere and rectangle lights themselves, and puts their depths among the surfaces'.
void add_glowing_lamps(gpu::FrameGraph& graph, const Surfaces& surfaces, const Lights& lights);

}  // namespace rushlight::realtime
