// The picture of the view's last frame, for TAA and for temporal upscaling.
#ifndef RUSHLIGHT_REALTIME_ANTIALIASING_PAST_LIGHT_GLSL
#define RUSHLIGHT_REALTIME_ANTIALIASING_PAST_LIGHT_GLSL

#include "gpu/pass.glsl"

// A lower one takes light from the edges of windows and of patches of sun, which a still keeps.
const float SHOULDER = 48.0;
#include "realtime/antialiasing/compress.glsl"

IMAGE texture2D past_light;

// Catmull and Rom's spline without its corners, in five taps. It is held between them, so that it cannot ring.
vec4 read_past(vec2 place, vec2 size) {
  vec2 t = fract(place - 0.5);
  vec2 center = floor(place - 0.5) + 0.5;
  vec2 before = t * (t * (1.0 - 0.5 * t) - 0.5);
  vec2 after = t * t * (0.5 * t - 0.5);
  vec2 middle = 1.0 - before - after;
  vec2 between = center + t * (0.5 + t * (2.0 - 1.5 * t)) / middle;
  vec3 taps[5] = {vec3(between, middle.x * middle.y), vec3(center.x - 1.0, between.y, before.x * middle.y),
                  vec3(center.x + 2.0, between.y, after.x * middle.y),
                  vec3(between.x, center.y - 1.0, middle.x * before.y),
                  vec3(between.x, center.y + 2.0, middle.x * after.y)};
  vec4 sum = vec4(0.0);
  vec4 least = vec4(3e38);
  float total = 0.0;
  [[unroll]] for (int i = 0; i < 5; ++i) {
    vec4 tap = textureLod(sampler2D(past_light, linear_clamp), taps[i].xy / size, 0.0);
    sum += tap * taps[i].z;
    total += taps[i].z;
    least = min(least, tap);
  }
  return max(sum / total, least);
}

// For upscaling, each drawn pixel has one on the past round it. It takes two layers of an image.
struct Verdict {
  vec3 gain;        // What to multiply the past by.
  float doubt;      // How far to hold it to the light nearby, from 0 to 1.
  vec2 motion;      // In drawn pixels.
  float rejection;  // How much of it to drop.
  float renewed;    // The share of the picture that a frame at full size would take.
};

#endif
