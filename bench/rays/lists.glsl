// The lists that both sides read and write: ListedRay and ListedHit of ray_sets.hpp.
#ifndef RUSHLIGHT_BENCH_RAYS_LISTS_GLSL
#define RUSHLIGHT_BENCH_RAYS_LISTS_GLSL

#include "gpu_scene/rays/trace.glsl"

VARIANT(1) bool any_hit = false;

const uint ALL_SURFACES = RAY_OPAQUE | RAY_TRANSLUCENT;

Ray read_ray(VectorsIn rays, uint index) {
  vec4 start = rays.at[2u * index];
  return ray_to(start.xyz, rays.at[2u * index + 1u].xyz, start.w);
}

uvec4 pack_hit(RayHit hit) {
  return uvec4(hit.triangle_id, floatBitsToUint(vec3(hit.t, hit.uv)));
}

#endif
