// A light's cookie and profile, which the scene bakes into one square image.
#ifndef RUSHLIGHT_OPTICS_PATTERNS_H
#define RUSHLIGHT_OPTICS_PATTERNS_H

#include "optics/shared.h"

SHARED_BEGIN

SHARED_CONSTANT int PATTERN_SIDE = 512;

// Where the unit vector `away` from a light falls in its pattern, from 0 to 1 with v running down. A `scale` above 0
// projects it as a slide, and is 1 / tan of the angle at the edge. One below 0 lays angles out evenly along the
// radius, and is -1 / the angle at the edge.
SHARED vec2 pattern_uv(vec3 away, vec3 direction, vec3 up, float scale) {
  vec2 across = vec2(dot(away, cross(direction, up)), -dot(away, up));
  float ahead = dot(away, direction);
  if (scale > 0.0f) return clamp(across * (0.5f * scale / max(ahead, 1e-6f)) + 0.5f, 0.0f, 1.0f);
  float sine = length(across);
  vec2 outwards = sine > 1e-6f ? across / sine : vec2(1.0f, 0.0f);
  return outwards * (0.5f * min(-scale * atan(sine, ahead), 1.0f)) + 0.5f;
}

// Texels are RGB with 9 bits each and a shared exponent, as in VK_FORMAT_E5B9G9R9_UFLOAT_PACK32.
SHARED vec3 unpack_pattern_texel(uint texel) {
  return vec3(texel & 511u, (texel >> 9u) & 511u, (texel >> 18u) & 511u) * (float(1u << (texel >> 27u)) / 16777216.0f);
}

SHARED_END
#endif
