#version 460
// Finds whether anything is in each ray's way. Those that meet only translucent casters are listed.
#include "realtime/shadow_rays/listed_ray.glsl"

ARGUMENTS {
  World world;
  Trees trees;
  QuadsIn rays;
  RayStream stream;
  WordsOut results;
  WorkListOut tinted;
  TreeTops tops;
  uint mask;
};

Ray fetch_ray(uint index) {
  return listed_ray(rays, index);
}

// A ray that ran out of steps has passed close by thousands of triangles, and counts as stopped.
void finish_ray(uint index, RayHit hit) {
  results.at[place_of_result(rays, index)] = hit.triangle_id == ABSENT ? UNSHADOWED : 0u;
  if ((mask & RAY_TRANSLUCENT_CASTERS) == 0u || hit.triangle_id >= UNFINISHED) return;
  if ((world.instances.at[hit.instance].flags & TINT_CASTER) != 0u)
    tinted.at[reserve(tinted, 1u, TINTED_RAYS_IN_GROUP)].x = index;
}

#include "gpu_scene/rays/stream.glsl"

void main() {
  trace_stream(world, trees, tops, stream, mask, true);
}
