#version 460
// A group finds the streaks of a tile's pixels, and the longest of them.
#include "realtime/motion_blur/streaks.glsl"

const int GROUP_SIDE = 8;
layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

ARGUMENTS {
  float shutter_share;
  int tile_side;
};

IMAGE texture2D motions;  // See surfaces/motion.glsl.
OUTPUT(rgba32f) writeonly image2D streaks;
OUTPUT(rg32f) writeonly image2D tiles;

shared vec2 found[GROUP_SIDE * GROUP_SIDE];

// Anti-aliasing leaves some of a surface's light in the pixels round it. They go with that surface, or else a
// background that rushes by would smear its outline.
Streak nearest_streak(ivec2 pixel, ivec2 size) {
  vec4 motion = texelFetch(motions, pixel, 0);
  [[unroll]] for (int i = 0; i < 9; ++i) {
    vec4 other = texelFetch(motions, clamp(pixel + ivec2(i % 3, i / 3) - 1, ivec2(0), size - 1), 0);
    if (other.w < motion.w) motion = other;
  }
  vec2 reach = 0.5 * shutter_share * motion.xy;
  return Streak(reach * min(float(tile_side) / max(length(reach), 1e-9), 1.0), motion.w);
}

void main() {
  ivec2 tile = ivec2(gl_WorkGroupID.xy), size = imageSize(streaks);
  vec2 longest = vec2(0.0);
  for (int y = int(gl_LocalInvocationID.y); y < tile_side; y += GROUP_SIDE) {
    for (int x = int(gl_LocalInvocationID.x); x < tile_side; x += GROUP_SIDE) {
      ivec2 pixel = tile * tile_side + ivec2(x, y);
      if (any(greaterThanEqual(pixel, size))) continue;
      Streak streak = nearest_streak(pixel, size);
      imageStore(streaks, pixel, vec4(streak.reach, streak.depth_stops, 0.0));
      longest = longer_of(longest, streak.reach);
    }
  }
  found[gl_LocalInvocationIndex] = longest;
  barrier();
  if (gl_LocalInvocationIndex != 0u) return;
  for (int thread = 1; thread < found.length(); ++thread) longest = longer_of(longest, found[thread]);
  imageStore(tiles, tile, vec4(longest, 0.0, 0.0));
}
