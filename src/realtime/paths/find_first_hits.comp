#version 460
// Traces the first ray of each listed path. Apart from shading, far more rays are in flight. It can list the rays that
// met a translucent surface, and a second pass then finds what lies straight behind those.
#include "gpu_scene/rays/trace.glsl"
#include "realtime/paths/path_lists.glsl"

ARGUMENTS {
  World world;
  Trees trees;
  WorkListIn starts;
  WorkListIn resumed;  // Only in the second pass, as are the next.
  QuadsIn earlier_hits;
  RayStream stream;
  QuadsOut hits;
  WorkListOut veiled;
  TreeTops tops;
  uint mask;
  uint unseen_layers;
  uint lists_veiled;
  uint is_second;
};

uint path_of(uint index) {
  return is_second != 0u ? resumed.at[index].x : index;
}

Ray fetch_ray(uint index) {
  PathStart start = read_path_start(starts, path_of(index));
  Ray ray = masked_ray(ray_to(start.origin, start.direction, 1e30), unseen_by_path(start.flags, unseen_layers));
  if (is_second == 0u) return ray;
  // Just far enough to pass the next triangle, where the ray has met an edge.
  const float past_edge = 1.0 + 1e-6;
  uvec2 earlier = earlier_hits.at[path_of(index)].xy;
  ray.leaving = earlier.x;
  ray.start = uintBitsToFloat(earlier.y) * past_edge;
  return ray;
}

void finish_ray(uint index, RayHit hit) {
  hits.at[path_of(index)] = uvec4(hit.triangle_id, floatBitsToUint(vec3(hit.t, hit.uv)));
  if (lists_veiled != 0u && hit.triangle_id < UNFINISHED &&
      (world.instances.at[hit.instance].flags & TRANSLUCENT) != 0u)
    veiled.at[reserve(veiled, 1u, 64u)].x = index;
}

#include "gpu_scene/rays/stream.glsl"

void main() {
  stream.count = is_second != 0u ? resumed.count : starts.count;
  trace_stream(world, trees, tops, stream, mask, false);
}
