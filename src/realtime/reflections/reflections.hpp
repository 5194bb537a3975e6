#pragma once

#include "realtime/paths/paths.hpp"
#include "realtime/shading/shading.hpp"

namespace rushlight::realtime {

/// What reflected rays need to give their share of the highlights of emissive triangles (emitter_highlights.glsl).
struct ReflectedEmitters {
  const World& world;
  Trees trees;
  LightTree tree;  ///< The one that is sampled.
  Visibility visibility;
};

/// What the reflected rays met. That takes no light from the picture, so the rays run while it is being lit.
struct ReflectedRays {
  gpu::ImageId hits;  ///< See screen_hit.glsl.
  PathList paths;     ///< The rays that go on through the scene. Follow them before add_reflections().
  LightTree tree;
  gpu::ImageId glow;        ///< The emitters' own light, which Surfaces::light lacks until add_reflections().
  gpu::ImageId found_glow;  ///< Of the rays that went on only to find them.
};

/// With a `scene`, rays go on through that where the picture has no answer. That has no answer where it
/// shows translucent layers: give Layers::heads if there are any. `emitters` is null if there are none.
/// Surfaces::light must still hold only emission.
ReflectedRays add_reflected_rays(gpu::FrameGraph& graph, const Surfaces& surfaces, const PathScene* scene,
                                 gpu::BufferId layer_heads, const ReflectedEmitters* emitters,
                                 const SettingValues& settings);

/// Puts what the rays found in place of the sky in the reflections of Surfaces::light. If the job wants it, returns
/// that light, premultiplied by the share of the lobe that found it.
gpu::ImageId add_reflections(gpu::FrameGraph& graph, const Surfaces& surfaces, const AmbientLighting& ambient,
                             const ReflectedRays& rays, gpu::ImageId light_pyramid, const Job& job);

}  // namespace rushlight::realtime
