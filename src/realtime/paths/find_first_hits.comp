#version 460
// Traces the first ray of each listed path. Apart from shading, far more rays are in flight.
#include "gpu_scene/rays/trace.glsl"
#include "realtime/paths/path_lists.glsl"

ARGUMENTS {
  World world;
  Trees trees;
  WorkListIn starts;
  RayStream stream;
  QuadsOut hits;
  TreeTops tops;
  uint mask;
  uint unseen_layers;
};

Ray fetch_ray(uint index) {
  PathStart start = read_path_start(starts, index);
  return masked_ray(ray_to(start.origin, start.direction, 1e30), unseen_by_path(start.flags, unseen_layers));
}

void finish_ray(uint index, RayHit hit) {
  hits.at[index] = uvec4(hit.triangle_id, floatBitsToUint(vec3(hit.t, hit.uv)));
}

#include "gpu_scene/rays/stream.glsl"

void main() {
  stream.count = starts.count;
  trace_stream(world, trees, tops, stream, mask, false);
}
