// Reads the frame's light with any amount of blur.
#ifndef RUSHLIGHT_REALTIME_BLUR_LIGHT_PYRAMID_GLSL
#define RUSHLIGHT_REALTIME_BLUR_LIGHT_PYRAMID_GLSL

#include "gpu/pass.glsl"

// `width` is the blur's, in pixels.
vec4 read_blurred(texture2D light, texture2D pyramid, vec2 pixel, float width) {
  vec2 uv = pixel / vec2(textureSize(light, 0));
  float level = log2(max(width, 1.0));
  vec4 blurred = textureLod(sampler2D(pyramid, linear_clamp), uv, max(level - 1.0, 0.0));
  return level < 1.0 ? mix(textureLod(sampler2D(light, linear_clamp), uv, 0.0), blurred, level) : blurred;
}

#endif
