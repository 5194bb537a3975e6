// Reads a light's cookie and profile.
#ifndef RUSHLIGHT_GPU_SCENE_LIGHTS_PATTERNS_GLSL
#define RUSHLIGHT_GPU_SCENE_LIGHTS_PATTERNS_GLSL

#include "gpu/pass.glsl"
#include "optics/patterns.h"

vec3 read_pattern(WordsIn patterns, uint pattern, vec2 uv) {
  vec2 place = clamp(uv * float(PATTERN_SIDE) - 0.5, 0.0, float(PATTERN_SIDE) - 1.001);
  vec3 sum = vec3(0.0);
  [[unroll]] for (int i = 0; i < 4; ++i) {
    ivec2 texel = ivec2(place) + ivec2(i & 1, i >> 1);
    vec2 weight = 1.0 - abs(vec2(texel) - place);
    sum += weight.x * weight.y * unpack_pattern_texel(patterns.at[pattern + uint(texel.y * PATTERN_SIDE + texel.x)]);
  }
  return sum;
}

#endif
