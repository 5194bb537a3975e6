#pragma once

#include "realtime/shading/shading.hpp"

namespace rushlight::realtime {

/// What fog scatters towards the eye, in cells of a few pixels. Shaders read it through inscattering.glsl.
struct Inscattering {
  gpu::ImageId light, moments;

  void declare(gpu::Pass& pass) const { pass.read("inscattered_light", light).read("inscattering_moments", moments); }
};

/// Puts the fog between the eye and Surfaces::light, if there is any.
Inscattering add_fog(gpu::FrameGraph& graph, const Surfaces& surfaces, const DirectLighting& direct,
                     const AmbientLighting& ambient, const SettingValues& settings);

}  // namespace rushlight::realtime
