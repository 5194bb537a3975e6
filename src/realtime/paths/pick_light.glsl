// The lights that a path's surface sends its shadow rays to.
#ifndef RUSHLIGHT_REALTIME_PATHS_PICK_LIGHT_GLSL
#define RUSHLIGHT_REALTIME_PATHS_PICK_LIGHT_GLSL

#include "gpu_scene/lights/light_tree.glsl"
#include "gpu_scene/rays/transmittance.glsl"
#include "optics/sampler.h"
#include "realtime/paths/paths.h"
#include "realtime/surfaces/surface.glsl"

VARIANT(1) bool has_translucent = false;

struct PathScene {
  World world;
  Trees trees;
  Lights lights;
  LightTree tree;
};

// One candidate, drawn by how much it would give (Talbot et al. 2005).
struct Reservoir {
  vec3 lux;
  vec3 direction;
  float reach;
  uint slot;  // ABSENT for a triangle.
  uint unseen_layers;
  float total;
  float random;
};

void offer(inout Reservoir reservoir, vec3 lux, vec3 direction, float reach, uint slot, uint unseen_layers) {
  float weight = luminance(lux);
  if (!(weight > 0.0)) return;
  reservoir.total += weight;
  float chance = weight / reservoir.total;
  if (reservoir.random < chance) {
    reservoir =
        Reservoir(lux / weight, direction, reach, slot, unseen_layers, reservoir.total, reservoir.random / chance);
  } else {
    reservoir.random = min((reservoir.random - chance) / (1.0 - chance), 0.9999);
  }
}

// A point in the air has a zero normal, and takes light from all round.
float facing_share(vec3 normal, vec3 direction) {
  return normal == vec3(0.0) ? 1.0 : dot(normal, direction);
}

bool is_mapped(PathRules rules, uint slot) {
  return slot != ABSENT && any(equal(rules.mapped, uvec4(slot)));
}

// Each has a ray of its own. Indoors a sun outshines every lamp, and is mostly hidden.
const uint SUNS = 0u, LAMPS_AND_EMITTERS = 1u, LIGHT_GROUPS = 2u;

// The candidates are the suns; or the listed lamps, and what some walks of the tree find. Of those it takes every
// `every`th, from `first` on.
Reservoir pick_among(PathScene scene, PathRules rules, uint group, uint first, uint every, vec3 position, vec3 normal,
                     uint object_layers, vec4 random) {
  Lights lights = scene.lights;
  Reservoir reservoir = Reservoir(vec3(0.0), normal, 0.0, ABSENT, 0u, 0.0, random.z);
  for (uint index = first; group == SUNS && index < lights.suns.count; index += every) {
    Sun sun = lights.suns.at[index];
    if (overlooks(sun.source.unseen_layers, object_layers)) continue;
    offer(reservoir, sun.source.strength * facing_share(normal, -sun.source.direction), -sun.source.direction,
          sun.source.casts_shadows != 0u ? 1e30 : 0.0, sun.slot, sun.source.unseen_layers);
  }
  // One loop, so that the sampling is compiled once.
  for (uint candidate = first; group != SUNS && candidate < rules.listed_lamps + rules.walks; candidate += every) {
    PickedEmitter picked;
    if (candidate < rules.listed_lamps) {
      PlacedLamp placed = lights.placed.at[candidate];
      vec3 offset = placed.position - position;
      bool is_in_range = dot(offset, offset) * placed.inverse_range_squared < 1.0 && placed.strength != vec3(0.0);
      picked = PickedEmitter(0u, placed.kind, candidate, float(is_in_range));
    } else {
      picked = pick_emitter(scene.tree, 0u, position, normal,
                            (float(candidate - rules.listed_lamps) + random.w) / float(rules.walks));
      picked.probability *= float(rules.walks);
    }
    uint slot = picked.kind == LIGHT_TRIANGLE ? ABSENT : picked.link;
    if (picked.probability == 0.0) continue;
    uint unseen_layers = unseen_by_emitter(lights, picked.kind, picked.link);
    if (overlooks(unseen_layers, object_layers)) continue;
    vec2 on_light = fract(random.xy + float(candidate) * vec2(0.75487767, 0.56984029));
    EmitterSample found = sample_picked_emitter(scene.world, lights, scene.tree, picked, position, on_light);
    if (!has_area(picked.kind)) {
      // Its shadow starts at its radius, and within that it gets no brighter.
      float radius = lights.lamps.at[picked.link].source.radius;
      found.lux *= square(min(distance(lights.placed.at[picked.link].position, position) / max(radius, 1e-20), 1.0));
      found.reach -= radius;
    }
    offer(reservoir, found.lux * (facing_share(normal, found.direction) / picked.probability), found.direction,
          0.999 * found.reach, slot, unseen_layers);
  }
  reservoir.lux *= reservoir.total;
  return reservoir;
}

Reservoir pick_light(PathScene scene, PathRules rules, uint group, vec3 position, vec3 normal, uint object_layers,
                     vec4 random) {
  return pick_among(scene, rules, group, 0u, 1u, position, normal, object_layers, random);
}

vec3 shadowed_lux(PathScene scene, PathRules rules, vec3 position, Reservoir picked) {
  if (picked.total == 0.0 || !(picked.reach > 0.0)) return picked.lux;
  Ray ray = masked_ray(ray_to(position, picked.direction, picked.reach), picked.unseen_layers);
  if (has_translucent) return picked.lux * trace_transmittance(scene.world, scene.trees, rules.tops, ray).light;
  return picked.lux *
         float(trace_ray(scene.world, scene.trees, rules.tops, ray, RAY_OPAQUE_CASTERS, true).triangle_id == ABSENT);
}

#endif
