#version 460
// Traces a list of rays as a stream. See StreamedHit in ray_caster.hpp.
#include "gpu_scene/rays/trace.glsl"

BUFFER(Rays, Ray, 4);

VARIANT(1) bool any_hit = false;

ARGUMENTS {
  World world;
  Trees trees;
  RaysIn rays;
  RayStream stream;
  WordsOut hits;
  TreeTops tops;
  uint mask;
};

Ray fetch_ray(uint index) {
  return rays.at[index];
}

void finish_ray(uint index, RayHit hit) {
  uint place = 7u * index;
  atomicAdd(hits.at[place], 1u);
  hits.at[place + 1u] = hit.triangle_id < UNFINISHED ? hit.instance : hit.triangle_id;
  hits.at[place + 2u] = hit.triangle_id;
  hits.at[place + 3u] = floatBitsToUint(hit.t);
  hits.at[place + 4u] = floatBitsToUint(hit.uv.x);
  hits.at[place + 5u] = floatBitsToUint(hit.uv.y);
  hits.at[place + 6u] = uint(hit.from_behind);
}

#include "gpu_scene/rays/stream.glsl"

void main() {
  trace_stream(world, trees, tops, stream, mask, any_hit);
}
