// What rays see, once materials have had their say. The shader defines TRACES_RAYS, and has `WordsOut faults`.
#ifndef RUSHLIGHT_GPU_TRACE_WORLD_VISIBILITY_GLSL
#define RUSHLIGHT_GPU_TRACE_WORLD_VISIBILITY_GLSL

#include "gpu_scene/rays/transmittance.glsl"
#include "gpu_trace/faults.glsl"
#include "gpu_trace/world/surface.glsl"
#include "optics/sampler.h"

const uint EVERY_SURFACE = RAY_OPAQUE | RAY_TRANSLUCENT;
// The blended surfaces that one ray passes.
const uint MOST_LAYERS = 32768u;

RayHit search_scene(Ray ray, uint mask, bool any_hit, RayHit passed) {
  int steps = tops.most_steps;
  RayHit found = search_trees(world, trees, tops, ray, mask, any_hit, passed, steps);
  if (found.triangle_id != UNFINISHED) return found;
  report_fault(faults);
  return NO_HIT;
}

// A ray through an edge meets both triangles.
bool is_repeat(RayHit found, RayHit passed) {
  return found.instance == passed.instance && found.t <= passed.t * (1.0 + SAME_PLACE);
}

// A surface along a ray, and the share of rays that it stops.
struct Layer {
  RayHit found;
  Hit hit;
  float alpha;
};

// The next behind `passed`, even at the same distance, as a wall is under a decal. `passed` is NO_HIT for the first.
Layer next_layer(Ray ray, bool from_camera, RayHit passed) {
  Layer layer = Layer(passed, MISS, 0.0);
  for (uint turn = 0u; turn < MOST_LAYERS && layer.alpha == 0.0; ++turn) {
    layer.found = search_scene(ray, from_camera ? EVERY_SURFACE | RAY_SKIPS_BACKS : EVERY_SURFACE, false, layer.found);
    layer.hit = hit_of(layer.found);
    layer.alpha = 1.0;
    if (!HAS(BLENDS)) break;
    if (layer.hit.instance == ABSENT || (world.instances.at[layer.hit.instance].flags & BLENDED) == 0u) continue;
    // Of two blended faces that lie back to back, only the one that looks at the ray counts.
    bool is_back = layer.found.from_behind && !passed.from_behind && layer.found.t <= passed.t * (1.0 + COPLANAR_SHARE);
    layer.alpha = is_back || is_repeat(layer.found, passed)
                      ? 0.0
                      : material_at(hit_point(ray, layer.hit), 1u << MAP_BASE_COLOR).factors.base_color.a;
  }
  layer.hit.has_decal = layer.found.t <= passed.t * (1.0 + MOST_ORDER_SHARE);
  return layer;
}

// Whether a path stops at a blended surface, the `count`th along its ray. These draws lie past all others of a vertex.
bool stops_at_layer(Sampler numbers, uint vertex, uint count, float alpha) {
  start_vertex(numbers, vertex);
  numbers.draw += 0x8000u + count;
  return alpha >= 1.0 || draw_line(numbers) < alpha;
}

bool stops_shadow_rays(uint instance) {
  return !HAS(DIMMED_SHADOWS) || (world.instances.at[instance].flags & RAY_OPAQUE_CASTERS) != 0u;
}

// Takes a surface that is no opaque caster into a shadow ray's transmittance.
void cross_surface(Ray ray, RayHit found, inout ShadowTransmittance transmittance, inout Absorption absorption) {
  HitPoint point = hit_point(ray, hit_of(found));
  Instance instance = point.triangle.instance;
  MaterialFactors factors =
      material_at(point, 1u << MAP_BASE_COLOR | 1u << MAP_METALLIC_ROUGHNESS | 1u << MAP_TRANSMISSION).factors;
  float coverage = (instance.flags & BLENDED) != 0u ? factors.base_color.a : 1.0;
  transmittance.open *= 1.0 - coverage;
  if (coverage == 0.0 || (instance.flags & RAY_TRANSLUCENT_CASTERS) == 0u) return;
  transmittance.light *= 1.0 - coverage + coverage * shadow_transmittance(reflectance_of(factors));
  if ((instance.flags & UNLIT) == 0u && world.materials.at[instance.material].factors.transmission > 0.0)
    transmittance.through_glass = true;
  if (bounds_volume(instance.material))
    cross_boundary(absorption, found.t * length(ray.direction), factors.absorption, !found.from_behind);
}

ShadowTransmittance transmittance_along(Ray ray) {
  ShadowTransmittance transmittance = even_transmittance(1.0);
  Absorption absorption = no_absorption();
  RayHit passed = NO_HIT;
  // Any surface at all first, and then each in turn, so that the search is compiled once.
  for (bool in_order = false; transmittance.light != vec3(0.0); in_order = true) {
    RayHit found = search_scene(ray, EVERY_SURFACE, !in_order, passed);
    if (found.triangle_id == ABSENT) break;
    if (stops_shadow_rays(found.instance)) return even_transmittance(0.0);
    if (!in_order) continue;
    if (!is_repeat(found, passed)) cross_surface(ray, found, transmittance, absorption);
    passed = found;
  }
  if (absorption.volumes > 0 && ray.reach < ENDLESS_REACH) absorb_up_to(absorption, ray.reach * length(ray.direction));
  transmittance.light *= exp(-absorption.optical_depth);
  return transmittance;
}

#endif
