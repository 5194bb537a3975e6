#version 460
// Adds the number of lamps in each surface's cluster to a picture.
#include "realtime/clusters/clusters.glsl"
#include "realtime/surfaces/surfaces.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  Clusters clusters;
  View view;
};

OUTPUT(r32ui) uimage2D counts;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size)) || depth_at(pixel) == NO_SURFACE) return;
  uint count = imageLoad(counts, pixel).x;
  vec3 position = position_at(view, vec2(pixel) + 0.5, depth_at(pixel));
  for (LampWalk walk = walk_lamps(clusters, pixel, position); next_lamp(clusters, walk);) ++count;
  imageStore(counts, pixel, uvec4(count));
}
