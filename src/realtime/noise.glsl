// Numbers to sample with, and the spirals that filters lay their taps on.
#ifndef RUSHLIGHT_REALTIME_NOISE_GLSL
#define RUSHLIGHT_REALTIME_NOISE_GLSL

#include "gpu/pass.glsl"
#include "realtime/view.h"

// Two numbers from 0 to 1 that are evenly spread over a pixel's neighbours, and over its own next frames: interleaved
// gradient noise (Jimenez 2014), and the R2 sequence (Roberts 2018).
vec2 noise_at(View view, ivec2 pixel) {
  const vec2 r2 = vec2(0.75487767, 0.56984029);
  vec2 place = vec2(pixel);
  vec2 fixed_part = vec2(52.9829189 * fract(dot(place, vec2(0.06711056, 0.00583715))), dot(place, r2));
  return fract(fixed_part + float(view.tick % 256u) * vec2(0.61803399, 0.41421356));
}

// White noise from 0 to 1 (Jarzynski and Olano 2020).
vec3 random_triple(inout uint seed) {
  uvec3 v = uvec3(seed, seed ^ 0x68bc21ebu, seed + 0x02e5be93u) * 1664525u + 1013904223u;
  [[unroll]] for (int round = 0; round < 2; ++round) {
    v.x += v.y * v.z;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    v ^= v >> 16u;
  }
  seed = v.x ^ v.z;
  return vec3(v >> 8u) * exp2(-24.0);
}

vec2 unit_at(float angle) {
  return vec2(cos(angle), sin(angle));
}

// Turns a direction by the angle of another.
vec2 turned(vec2 direction, vec2 turn) {
  return vec2(direction.x * turn.x - direction.y * turn.y, direction.x * turn.y + direction.y * turn.x);
}

const float GOLDEN_ANGLE = 2.39996323;

#endif
