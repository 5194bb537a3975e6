#version 460
// The radius in pixels of each point's blur, which is negative in front of the focus. A group also finds the least in
// its tile.
#include "gpu/pass.glsl"
#include "realtime/view.h"

const int GROUP_SIDE = 8;
layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

ARGUMENTS {
  View view;
  float aperture_radius;
  float inverse_focus;
  uint by_distance;
  int tile_side;
};

IMAGE texture2D depths;
OUTPUT(r32f) writeonly image2D radii;
OUTPUT(r32f) writeonly image2D tiles;

shared float found[GROUP_SIDE * GROUP_SIDE];

float radius_at(ivec2 pixel) {
  float depth = min(texelFetch(depths, pixel, 0).x, 1e18);
  if (by_distance != 0u) depth *= length(ray_through(view, vec2(pixel) + 0.5).direction);
  float metres = aperture_radius * (depth * inverse_focus - 1.0);
  return clamp(metres / pixel_size_at(view, depth), -float(tile_side), float(tile_side));
}

void main() {
  ivec2 tile = ivec2(gl_WorkGroupID.xy), end = min((tile + 1) * tile_side, view.size);
  float least = float(tile_side);
  for (int y = tile.y * tile_side + int(gl_LocalInvocationID.y); y < end.y; y += GROUP_SIDE) {
    for (int x = tile.x * tile_side + int(gl_LocalInvocationID.x); x < end.x; x += GROUP_SIDE) {
      float radius = radius_at(ivec2(x, y));
      imageStore(radii, ivec2(x, y), vec4(radius));
      least = min(least, radius);
    }
  }
  found[gl_LocalInvocationIndex] = least;
  barrier();
  if (gl_LocalInvocationIndex != 0u) return;
  for (int thread = 1; thread < found.length(); ++thread) least = min(least, found[thread]);
  imageStore(tiles, tile, vec4(least));
}
