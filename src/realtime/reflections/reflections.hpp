#pragma once

#include "realtime/paths/paths.hpp"
#include "realtime/shading/shading.hpp"

namespace rushlight::realtime {

/// What the reflected rays met. That takes no light from the picture, so the rays run while it is being lit.
struct ReflectedRays {
  gpu::ImageId hits;         ///< See screen_hit.glsl.
  gpu::ImageId light, ends;  ///< Of the rays that went on through the scene.
};

/// With a `scene`, rays go on through that where the picture has no answer.
ReflectedRays add_reflected_rays(gpu::FrameGraph& graph, const Surfaces& surfaces, const Sky& sky,
                                 const PathScene* scene, const SettingValues& settings);

/// Puts what the rays found in place of the sky in the reflections of Surfaces::light. If the job wants it, returns
/// that light, premultiplied by the share of the lobe that found it.
gpu::ImageId add_reflections(gpu::FrameGraph& graph, const Surfaces& surfaces, const AmbientLighting& ambient,
                             const ReflectedRays& rays, gpu::ImageId light_pyramid, const Job& job);

}  // namespace rushlight::realtime
