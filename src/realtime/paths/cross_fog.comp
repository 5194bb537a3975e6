#version 460
// Puts the fog along each path's first ray in front of what the path found. One lamp scatters into it, at one point.
#include "optics/phase.h"
#include "realtime/fog/equiangular.glsl"
#include "realtime/fog/media.glsl"
#include "realtime/noise.glsl"
#include "realtime/paths/path_lists.glsl"
#include "realtime/paths/pick_light.glsl"

layout(local_size_x = 64) in;

ARGUMENTS {
  PathScene scene;
  Fog fog;
  WorkListIn starts;
  QuadsIn hits;
  QuadsOut ends;
  PathRules rules;
  uint are_seen;
};

// A ray that passes a lamp closer than this share of its length would make a spark.
const float LEAST_GAP = 0.03;

// What the fog at a point sends back along a ray, for each metre and each lux from a direction.
vec3 scattering_at(vec3 position, vec3 direction, vec3 to_light) {
  vec3 sum = vec3(0.0);
  for (FogWalk walk = walk_fog(vec2(0.0, 1e-3)); next_medium(fog, position, direction, walk);) {
    sum += fog.media.at[walk.medium].albedo * density_at(fog, walk.medium, position) *
           henyey_greenstein(dot(to_light, direction), fog.media.at[walk.medium].anisotropy);
  }
  return sum;
}

// Only a scene's listed lamps take part. The light of suns is even, so rough paths have it as ambient light.
vec3 inscattered_light(FogRay ray, uint seed) {
  vec3 random = random_triple(seed);
  Reservoir picked = Reservoir(vec3(0.0), ray.direction, 0.0, ABSENT, 0u, 0.0, random.y);
  float picked_t = 0.0;
  uint suns = are_seen != 0u ? scene.lights.suns.count : 0u;
  for (uint candidate = 0u; candidate < rules.listed_lamps + suns; ++candidate) {
    float t, reach = 1e30;
    vec3 light, to_light;
    uint unseen_layers;
    if (candidate < suns) {
      Sun sun = scene.lights.suns.at[candidate];
      float metres =
          min(ray.metres, 4.0 * ray.metres / max(optical_depth(fog, ray.origin, ray.direction, ray.metres), 1e-9));
      t = metres * random.x;
      light = sun.source.strength * metres;
      to_light = -sun.source.direction;
      unseen_layers = sun.source.unseen_layers;
    } else {
      uint slot = candidate - suns;
      PlacedLamp lamp = scene.lights.placed.at[slot];
      vec2 span = span_in_reach(scene.lights, slot, lamp, ray.origin, ray.direction, vec2(0.0, ray.metres));
      if (lamp.strength == vec3(0.0) || span.x >= span.y) continue;
      Passing passing =
          passing_of(ray.origin - lamp.position, ray.direction, LEAST_GAP * distance(ray.origin, lamp.position) + 1e-9);
      float sweep = swept_angle(passing, span);
      t = turn_along(passing, span, sweep * random.x);
      vec3 offset = lamp.position - ray.origin - ray.direction * t;
      reach = max(length(offset), 1e-9);
      to_light = offset / reach;
      light = lamp.strength * (sweep / passing.gap) * intensity_share(scene.lights, slot, lamp.kind, -to_light) *
              range_window(reach * reach, lamp.inverse_range_squared) *
              transmittance(fog, lamp.position, -to_light, reach);
      reach = 0.999 * reach - scene.lights.lamps.at[slot].source.radius;
      unseen_layers = scene.lights.lamps.at[slot].source.unseen_layers;
    }
    light *=
        scattering_at(point_in_air(ray, t), ray.direction, to_light) * transmittance(fog, ray.origin, ray.direction, t);
    offer(picked, light, to_light, reach, candidate, unseen_layers);
    if (picked.slot == candidate) picked_t = t;
  }
  picked.lux *= picked.total;
  return shadowed_lux(scene, rules, point_in_air(ray, picked_t), picked);
}

void main() {
  if (THREAD_INDEX >= starts.count) return;
  PathStart start = read_path_start(starts, THREAD_INDEX);
  uvec4 hit = hits.at[THREAD_INDEX];
  // What glass shows has the picture's own fog before it.
  if (hit.x == UNFINISHED || (start.flags & PATH_SEES_BACKDROP) != 0u) return;
  FogRay ray = FogRay(start.origin, start.direction,
                      min(hit.x == ABSENT ? 1e30 : uintBitsToFloat(hit.y), fog.media.header.distance));
  PathEnd end = read_path_end(QuadsIn(ends), start.place);
  vec3 light = inscattered_light(ray, ~start.seed);
  if (end.has_escaped) {
    end.glow = light;
  } else if (are_seen != 0u) {
    float left = transmittance(fog, ray.origin, ray.direction, ray.metres);
    end.light = end.light * left + light;
    end.glow *= left;
    end.remainder = mix(fog.media.at[0].albedo, end.remainder, left);
  } else {
    // Fog scatters into a rough path about as much bounce light as it takes out.
    end.light += light;
  }
  write_path_end(ends, start.place, end);
}
