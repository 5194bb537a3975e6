#pragma once

#include "realtime/shading/shading.hpp"

namespace rushlight::realtime {

/// What fog scatters towards the eye, in cells of a few pixels. Shaders read it through haze.glsl.
struct Haze {
  gpu::ImageId light, places;

  void declare(gpu::Pass& pass) const { pass.read(light, places); }
};

/// Puts the fog between the eye and Surfaces::light, if there is any.
Haze add_fog(gpu::FrameGraph& graph, const Surfaces& surfaces, const Direct& direct, const Ambient& ambient,
             const SettingValues& settings);

}  // namespace rushlight::realtime
