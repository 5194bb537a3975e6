// The one light that a path's surface sends a shadow ray to.
#ifndef RUSHLIGHT_REALTIME_PATHS_PICK_LIGHT_GLSL
#define RUSHLIGHT_REALTIME_PATHS_PICK_LIGHT_GLSL

#include "gpu_scene/lights/light_tree.glsl"
#include "realtime/paths/paths.h"

// One candidate, drawn by how much it would give (Talbot et al. 2005).
struct Reservoir {
  vec3 lux;
  vec3 direction;
  float reach;
  float total;
  float random;
};

void offer(inout Reservoir reservoir, vec3 lux, vec3 direction, float reach) {
  float weight = luminance(lux);
  if (!(weight > 0.0)) return;
  reservoir.total += weight;
  float chance = weight / reservoir.total;
  if (reservoir.random < chance) {
    reservoir = Reservoir(lux / weight, direction, reach, reservoir.total, reservoir.random / chance);
  } else {
    reservoir.random = min((reservoir.random - chance) / (1.0 - chance), 0.9999);
  }
}

bool is_skipped(PathRules rules, uint slot) {
  return slot != ABSENT && any(equal(rules.skipped, uvec4(slot)));
}

// The candidates are the suns, the listed lamps, and what some walks of the tree find.
Reservoir pick_light(World world, Lights lights, LightTree tree, PathRules rules, vec3 position, vec3 normal,
                     vec4 random) {
  Reservoir reservoir = Reservoir(vec3(0.0), normal, 0.0, 0.0, random.z);
  for (uint index = 0u; index < lights.suns.count; ++index) {
    Sun sun = lights.suns.at[index];
    if (!is_skipped(rules, sun.slot))
      offer(reservoir, sun.source.strength * dot(normal, -sun.source.direction), -sun.source.direction,
            sun.source.casts_shadows != 0u ? 1e30 : 0.0);
  }
  // One loop, so that the sampling is compiled once.
  for (uint candidate = 0u; candidate < rules.listed_lamps + rules.walks; ++candidate) {
    PickedEmitter picked;
    if (candidate < rules.listed_lamps) {
      PlacedLamp placed = lights.placed.at[candidate];
      vec3 offset = placed.position - position;
      bool is_in_range = dot(offset, offset) * placed.inverse_range_squared < 1.0 && placed.strength != vec3(0.0);
      picked = PickedEmitter(0u, placed.kind, candidate, float(is_in_range));
    } else {
      picked = pick_emitter(tree, 0u, position, normal,
                            (float(candidate - rules.listed_lamps) + random.w) / float(rules.walks));
      picked.probability *= float(rules.walks);
    }
    if (picked.probability == 0.0 || (picked.kind != LIGHT_TRIANGLE && is_skipped(rules, picked.link))) continue;
    vec2 on_light = fract(random.xy + float(candidate) * vec2(0.75487767, 0.56984029));
    EmitterSample found = sample_picked_emitter(world, lights, tree, picked, position, on_light);
    if (!has_area(picked.kind)) {
      // Its shadow starts at its radius, and within that it gets no brighter.
      float radius = lights.lamps.at[picked.link].source.radius;
      found.lux *= square(min(distance(lights.placed.at[picked.link].position, position) / max(radius, 1e-20), 1.0));
      found.reach -= radius;
    }
    offer(reservoir, found.lux * (dot(normal, found.direction) / picked.probability), found.direction,
          0.999 * found.reach);
  }
  reservoir.lux *= reservoir.total;
  return reservoir;
}

#endif
