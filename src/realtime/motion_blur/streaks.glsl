// What both passes know of a streak.
#ifndef RUSHLIGHT_REALTIME_MOTION_BLUR_STREAKS_GLSL
#define RUSHLIGHT_REALTIME_MOTION_BLUR_STREAKS_GLSL

#include "gpu/pass.glsl"

struct Streak {
  vec2 reach;  // From its middle to an end, in pixels.
  float depth_stops;
};

vec2 longer_of(vec2 one, vec2 other) {
  return dot(other, other) > dot(one, one) ? other : one;
}

#endif
