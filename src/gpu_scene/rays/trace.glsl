// Traces a ray through the scene, in any compute shader. Rays hit both sides of a triangle, and pass the holes of
// cut-outs. See transmittance.glsl for the light that passes translucent surfaces.
#ifndef RUSHLIGHT_GPU_SCENE_RAYS_TRACE_GLSL
#define RUSHLIGHT_GPU_SCENE_RAYS_TRACE_GLSL

#ifdef RAY_QUERIES
#include "gpu_scene/rays/hardware/query.glsl"
#else
#include "gpu_scene/rays/traversal.glsl"

// The first hit behind `passed`, or with `any_hit` whichever is found first. It counts `steps` down.
RayHit search_trees(World world, Trees trees, TreeTops tops, Ray ray, uint mask, bool any_hit, RayHit passed,
                    inout int steps) {
  RayHit hit = miss_of(ray);
  Traversal at = start_traversal(tops, ray, mask, any_hit, passed, hit);
  for (; !is_done(at) && steps > 0; --steps) take_step(at, world, trees, tops, ray, mask, any_hit, passed, hit);
  if (!is_done(at)) hit.triangle_id = UNFINISHED;
  return hit;
}
#endif

// The closest hit, or with `any_hit` any one. `mask` is some of the RAY_ flags.
RayHit trace_ray(World world, Trees trees, TreeTops tops, Ray ray, uint mask, bool any_hit) {
  int steps = tops.most_steps;
  return search_trees(world, trees, tops, ray, mask, any_hit, NO_HIT, steps);
}

#endif
