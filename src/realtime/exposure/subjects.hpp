#pragma once

#include "realtime/translucent/translucent.hpp"
#include "view/backend.hpp"

namespace rushlight::realtime {

/// All that tells what the pixels of Surfaces::light look at (subject.glsl).
struct Subjects {
  /// Starts a pass of a shader that includes subject.glsl.
  gpu::Pass& compute(gpu::FrameGraph& graph, const gpu::Shader& shader) const {
    // With no layers they are not read, but need addresses.
    return graph.compute(shader)
        .variant(world.texture_pools, settings.antialiasing == Antialiasing::taa, layers.has_value(), fog.any,
                 fog.has_volumes)
        .read(world, visibility, surfaces, layers.value_or(Layers{world.instances, world.instances}), fog, sky)
        .constants(surfaces.view, sky.factors, settings.emission_scale);
  }

  const World& world;
  const Visibility& visibility;
  const Surfaces& surfaces;
  std::optional<Layers> layers;
  const Media& fog;
  const Sky& sky;
  const SettingValues& settings;
};

}  // namespace rushlight::realtime
