#pragma once

#include "flat/geometry.hpp"

namespace rushlight::flat {

/// A light as the kernels read it, in view space.
struct Lamp {
  LightType type;
  vec2 position;  ///< For a directional light, the way from any pixel to it.
  vec3 color;
  float radius, radial_falloff, height, normal_strength, glow;
  float inverse_radius;
  Mask mask;
  Box bounds;  ///< Round all that it lights.

  vec2 axis;             ///< Along a cone.
  vec2 half_spread;      ///< The cosine and sine of half its width.
  float edge_sharpness;  ///< 1 / tan of half the angle over which it fades in; 0 for a hard edge.

  bool casts_shadows;
  vec2 shadow_origin;  ///< Its position, moved out of any wall that it is on.
  float source_radius;
  std::size_t first_shadow = 0, shadow_count = 0;
};

}  // namespace rushlight::flat
