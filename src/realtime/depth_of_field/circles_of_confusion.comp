#version 460
// The radius in pixels of each point's blur, which is negative in front of the focus. A group also finds the least in
// its tile. It writes the far field too.
#include "gpu/pass.glsl"
#include "realtime/depth_of_field/far_field.glsl"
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
IMAGE texture2D light;
OUTPUT(r32f) writeonly image2D radii;
OUTPUT(r32f) writeonly image2D tiles;
OUTPUT(rgba32f) writeonly image2D far_light;
OUTPUT(r32f) writeonly image2D far_weights;

shared float found[GROUP_SIDE * GROUP_SIDE];

// An anti-aliased edge has some light of what is in front, whichever of the two its depth is.
float nearest_depth_around(ivec2 pixel) {
  float depth = INFINITE_FLOAT;
  [[unroll]] for (int index = 0; index < 9; ++index) {
    ivec2 neighbour = clamp(pixel + ivec2(index % 3, index / 3) - 1, ivec2(0), view.size - 1);
    depth = min(depth, texelFetch(depths, neighbour, 0).x);
  }
  return depth;
}

float radius_at(ivec2 pixel, float depth) {
  depth = min(depth, 1e18);
  if (by_distance != 0u) depth *= length(ray_through(view, vec2(pixel) + 0.5).direction);
  float metres = aperture_radius * (depth * inverse_focus - 1.0);
  return clamp(metres / pixel_size_at(view, depth), -float(tile_side), float(tile_side));
}

void main() {
  ivec2 tile = ivec2(gl_WorkGroupID.xy), end = min((tile + 1) * tile_side, view.size);
  float least = float(tile_side);
  for (int y = tile.y * tile_side + int(gl_LocalInvocationID.y); y < end.y; y += GROUP_SIDE) {
    for (int x = tile.x * tile_side + int(gl_LocalInvocationID.x); x < end.x; x += GROUP_SIDE) {
      ivec2 pixel = ivec2(x, y);
      float nearest = radius_at(pixel, nearest_depth_around(pixel));
      float radius = abs(nearest) < SOFT_EDGE_RADIUS ? radius_at(pixel, texelFetch(depths, pixel, 0).x) : nearest;
      imageStore(radii, pixel, vec4(radius));
      float weight = far_weight(nearest, tile_side);
      imageStore(far_light, pixel, weight * texelFetch(light, pixel, 0));
      imageStore(far_weights, pixel, vec4(weight));
      least = min(least, radius);
    }
  }
  found[gl_LocalInvocationIndex] = least;
  barrier();
  if (gl_LocalInvocationIndex != 0u) return;
  for (int thread = 1; thread < found.length(); ++thread) least = min(least, found[thread]);
  imageStore(tiles, tile, vec4(least));
}
