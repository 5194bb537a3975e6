// The arguments that both passes have, and each pixel's streak.
#ifndef RUSHLIGHT_REALTIME_MOTION_BLUR_STREAKS_GLSL
#define RUSHLIGHT_REALTIME_MOTION_BLUR_STREAKS_GLSL

#include "gpu/pass.glsl"

ARGUMENTS {
  float shutter_share;
  int tile_side;
};

IMAGE texture2D motions;  // See surfaces/motion.glsl.

struct Streak {
  vec2 reach;  // From its middle to an end, in pixels.
  float depth_stops;
};

Streak streak_at(ivec2 pixel) {
  vec4 motion = texelFetch(motions, clamp(pixel, ivec2(0), textureSize(motions, 0) - 1), 0);
  vec2 reach = 0.5 * shutter_share * motion.xy;
  return Streak(reach * min(float(tile_side) / max(length(reach), 1e-9), 1.0), motion.w);
}

vec2 longer_of(vec2 one, vec2 other) {
  return dot(other, other) > dot(one, one) ? other : one;
}

#endif
