// Filters work on light that is squeezed much as the tone curve will, so that one bright sample does not swamp them.
#ifndef RUSHLIGHT_REALTIME_ANTIALIASING_COMPRESS_GLSL
#define RUSHLIGHT_REALTIME_ANTIALIASING_COMPRESS_GLSL

#include "optics/color.h"

// Exposed light of 1 is white. Well below the shader's SHOULDER it is kept nearly linear, which keeps its energy.

vec4 compressed(vec4 light, float exposure) {
  vec3 exposed = min(light.rgb * (exposure / SHOULDER), 1e4);
  return vec4(exposed / (1.0 + max_component(exposed)), light.a);
}

vec4 expanded(vec4 color, float exposure) {
  color = clamp(color, 0.0, 1.0);
  return vec4(color.rgb / max(1.0 - max_component(color.rgb), 1e-4) * (SHOULDER / exposure), color.a);
}

#endif
