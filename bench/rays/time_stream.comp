#version 460
// The rays as a stream, as a wavefront tracer gives them.
#include "lists.glsl"

ARGUMENTS {
  World world;
  Trees trees;
  VectorsIn rays;
  RayStream stream;
  QuadsOut hits;
  TreeTops tops;
};

Ray fetch_ray(uint index) {
  return read_ray(rays, index);
}

void finish_ray(uint index, RayHit hit) {
  hits.at[index] = pack_hit(hit);
}

#include "gpu_scene/rays/stream.glsl"

void main() {
  trace_stream(world, trees, tops, stream, ALL_SURFACES, any_hit);
}
