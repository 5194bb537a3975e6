#version 460
// A thread for each ray, as a pass that calls trace_ray() has.
#include "lists.glsl"

layout(local_size_x = 64) in;

ARGUMENTS {
  World world;
  Trees trees;
  VectorsIn rays;
  QuadsOut hits;
  TreeTops tops;
  uint count;
};

void main() {
  if (THREAD_INDEX >= count) return;
  hits.at[THREAD_INDEX] = pack_hit(trace_ray(world, trees, tops, read_ray(rays, THREAD_INDEX), ALL_SURFACES, any_hit));
}
