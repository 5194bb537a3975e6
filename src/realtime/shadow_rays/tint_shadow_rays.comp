#version 460
// Finds what gets along the rays that met glass or a blended surface.
#include "gpu_scene/rays/transmittance.glsl"
#include "realtime/shadow_rays/listed_ray.glsl"

layout(local_size_x = TINTED_RAYS_IN_GROUP) in;

ARGUMENTS {
  World world;
  Trees trees;
  QuadsIn rays;
  WorkListIn tinted;
  WordsOut results;
  TreeTops tops;
};

void main() {
  if (THREAD_INDEX >= tinted.count) return;
  uint index = tinted.at[THREAD_INDEX].x;
  results.at[place_of_result(rays, index)] =
      pack_transmittance(trace_transmittance(world, trees, tops, listed_ray(rays, index)).light);
}
