#version 460
// A group finds the longest streak in a tile.
#include "realtime/motion_blur/streaks.glsl"

const int GROUP_SIDE = 8;
layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

OUTPUT(rg32f) writeonly image2D tiles;

shared vec2 found[GROUP_SIDE * GROUP_SIDE];

void main() {
  ivec2 tile = ivec2(gl_WorkGroupID.xy);
  vec2 longest = vec2(0.0);
  for (int y = int(gl_LocalInvocationID.y); y < tile_side; y += GROUP_SIDE) {
    for (int x = int(gl_LocalInvocationID.x); x < tile_side; x += GROUP_SIDE)
      longest = longer_of(longest, streak_at(tile * tile_side + ivec2(x, y)).reach);
  }
  found[gl_LocalInvocationIndex] = longest;
  barrier();
  if (gl_LocalInvocationIndex != 0u) return;
  for (int thread = 1; thread < found.length(); ++thread) longest = longer_of(longest, found[thread]);
  imageStore(tiles, tile, vec4(longest, 0.0, 0.0));
}
