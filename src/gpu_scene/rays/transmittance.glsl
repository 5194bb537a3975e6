// What gets along a shadow ray. It goes straight through blended and transmissive casters, dimmed by their alpha and
// tint, and by Beer's law within their volumes.
#ifndef RUSHLIGHT_GPU_SCENE_RAYS_TRANSMITTANCE_GLSL
#define RUSHLIGHT_GPU_SCENE_RAYS_TRANSMITTANCE_GLSL

#include "gpu_scene/assets/material_sample.glsl"
#include "gpu_scene/rays/trace.glsl"
#include "optics/absorption.h"

// A ray through an edge hits both triangles, within this share of its distance.
const float SAME_PLACE = 1e-6;

// A reach past this has no end.
const float ENDLESS_REACH = 1e29;

struct Transmittance {
  vec3 light;
  bool is_finished;  // If not, the ray ran out of steps, and nothing is known of it.
};

Transmittance trace_transmittance(World world, Trees trees, TreeTops tops, Ray ray) {
  vec3 light = vec3(1.0);
  Absorption absorption = no_absorption();
  float metres = length(ray.direction);
  uint last_instance = ABSENT;
  RayHit passed = NO_HIT;
  int steps = tops.most_steps;
  // The opaque casters first, and then each translucent one in turn, so that the search is compiled once.
  for (bool opaque = true; light != vec3(0.0); opaque = false) {
    RayHit hit = search_trees(world, trees, tops, ray, opaque ? RAY_OPAQUE_CASTERS : RAY_TRANSLUCENT_CASTERS, opaque,
                              passed, steps);
    if (hit.triangle_id == UNFINISHED) return Transmittance(vec3(0.0), false);
    if (opaque) {
      if (hit.triangle_id != ABSENT) light = vec3(0.0);
      continue;
    }
    if (hit.triangle_id == ABSENT) {
      if (ray.reach < ENDLESS_REACH) absorb_up_to(absorption, ray.reach * metres);
      return Transmittance(light * exp(-absorption.optical_depth), true);
    }

    Triangle triangle = find_triangle(world, hit.triangle_id);
    bool is_repeat = triangle.instance_slot == last_instance && hit.t <= passed.t * (1.0 + SAME_PLACE);
    passed = hit;
    last_instance = triangle.instance_slot;
    if (is_repeat) continue;
    mat3 weights = mat3(vec3(1.0 - hit.uv.x - hit.uv.y, hit.uv), vec3(0.0), vec3(0.0));
    MaterialFactors factors = sample_maps(world, triangle, weights,
                                          1u << MAP_BASE_COLOR | 1u << MAP_METALLIC_ROUGHNESS | 1u << MAP_TRANSMISSION)
                                  .factors;
    bool is_lit = (factors.flags & MATERIAL_UNLIT) == 0u;
    light *= mix(vec3(1.0), is_lit ? shadow_transmittance(reflectance_of(factors)) : vec3(0.0), factors.base_color.a);
    if (is_lit && factors.base_color.a > 0.0 && is_volume(world.materials.at[triangle.instance.material].factors))
      cross_boundary(absorption, hit.t * metres, factors.absorption, !hit.from_behind);
  }
  // Lavapipe may also end the loop by itself.
  return Transmittance(light, light == vec3(0.0));
}

#endif
