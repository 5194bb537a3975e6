#pragma once

#include "realtime/shading/shading.hpp"
#include "realtime/tile_lights/tile_lights.hpp"

namespace rushlight::realtime {

/// What fog scatters towards the eye, in cells of a few pixels. Shaders read it through inscattering.glsl.
struct Inscattering {
  gpu::ImageId light, moments;

  void declare(gpu::Pass& pass) const { pass.read("inscattered_light", light).read("inscattering_moments", moments); }
};

/// In a small picture a beam is only a few cells wide, and smoothing would blur it away.
inline bool is_smoothed(Size cells) {
  return cells.height >= 100;
}

/// Puts the fog between the eye and Surfaces::light, if there is any.
Inscattering add_fog(gpu::FrameGraph& graph, const Surfaces& surfaces, const DirectLighting& direct,
                     const AmbientLighting& ambient, const SettingValues& settings, Timeline timeline);

}  // namespace rushlight::realtime
