// Reads the frame's light with any amount of blur.
#ifndef RUSHLIGHT_REALTIME_BLUR_LIGHT_PYRAMID_GLSL
#define RUSHLIGHT_REALTIME_BLUR_LIGHT_PYRAMID_GLSL

#include "gpu/pass.glsl"

// A cubic B-spline from four bilinear taps (Sigg and Hadwiger 2005).
vec4 read_smoothly(texture2D pyramid, vec2 uv, int level) {
  vec2 size = vec2(max(textureSize(pyramid, 0) >> level, 1));
  vec2 place = uv * size - 0.5;
  vec2 t = fract(place);
  vec2 s = 1.0 - t;
  vec2 second = 2.0 / 3.0 - t * t * (1.0 - 0.5 * t);
  vec2 low = s * s * s / 6.0 + second;
  vec2 first = (floor(place) - 0.5 + second / low) / size;
  vec2 last = (floor(place) + 1.5 + t * t * t / 6.0 / (1.0 - low)) / size;
  vec4 sum = vec4(0.0);
  [[unroll]] for (int i = 0; i < 4; ++i) {
    bvec2 far = bvec2(i & 1, i >> 1);
    vec2 weight = mix(low, 1.0 - low, far);
    sum += weight.x * weight.y * textureLod(sampler2D(pyramid, linear_clamp), mix(first, last, far), float(level));
  }
  return sum;
}

// `width` is the blur's, in pixels.
vec4 read_blurred(texture2D light, texture2D pyramid, vec2 pixel, float width) {
  vec2 uv = pixel / vec2(textureSize(light, 0));
  float level = log2(max(width, 1.0));
  vec4 blurred = textureLod(sampler2D(pyramid, linear_clamp), uv, max(level - 1.0, 0.0));
  return level < 1.0 ? mix(textureLod(sampler2D(light, linear_clamp), uv, 0.0), blurred, level) : blurred;
}

#endif
