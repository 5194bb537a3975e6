#version 460
// Billboards are drawn after anti-aliasing, so they need to know what it knows of edges. For each pixel this finds the
// nearest and the farthest depth round it, and the share of its recent samples that were near.
#include "realtime/billboards/splats.glsl"
#include "realtime/surfaces/packed_surface.glsl"

layout(local_size_x = SPLAT_TILE, local_size_y = SPLAT_TILE) in;

ARGUMENTS {
  View view;
  float renewed;  // This frame's share of the mean.
  uint is_jittered;
  uint has_moved;
};
IMAGE texture2D depths;
IMAGE texture2D motions;
IMAGE texture2D past_edges;
OUTPUT(rgba32f) writeonly image2D edges;     // Those three, and the mean of the depths' logarithms.
OUTPUT(r32f) writeonly image2D tile_depths;  // The farthest, from the near plane.

shared uint farthest;

float stops_at(float depth) {
  const float most = 40.0;
  return clamp(log2(max(depth - view.near_plane, 1e-30)), -most, most);
}

void main() {
  if (gl_LocalInvocationIndex == 0u) farthest = 0u;
  barrier();
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  ivec2 size = textureSize(depths, 0), own = pixel_in(size, view, pixel), nearest = own;
  float depth = texelFetch(depths, own, 0).x;
  vec2 range = vec2(depth);
  [[unroll]] for (int i = 0; i < 9; ++i) {
    ivec2 other = clamp(own + (ivec2(i % 3, i / 3) - 1) * int(is_jittered), ivec2(0), size - 1);
    float found = texelFetch(depths, other, 0).x;
    if (found < range.x) nearest = other;
    range = vec2(min(range.x, found), max(range.y, found));
  }
  vec2 stops = vec2(stops_at(range.x), stops_at(range.y));
  float mean = stops_at(depth);
  if (renewed < 1.0) {
    vec2 moved = has_moved != 0u ? texelFetch(motions, nearest, 0).xy / vec2(size) : vec2(0.0);
    float past = textureLod(sampler2D(past_edges, linear_clamp), (vec2(pixel) + 0.5) / vec2(view.size) - moved, 0.0).a;
    mean = mix(clamp(past, stops.x, stops.y), mean, renewed);
  }
  if (all(lessThan(pixel, view.size)))
    imageStore(edges, pixel, vec4(range, saturate((stops.y - mean) / max(stops.y - stops.x, 1e-6)), mean));

  uint most = subgroupMax(floatBitsToUint(max(range.y - view.near_plane, 0.0)));
  if (subgroupElect()) atomicMax(farthest, most);
  barrier();
  if (gl_LocalInvocationIndex == 0u) imageStore(tile_depths, ivec2(gl_WorkGroupID.xy), vec4(uintBitsToFloat(farthest)));
}
