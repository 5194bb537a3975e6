// Shadow rays to lights. A `way` is a ray's direction and its reach, which is 0 if the light casts no shadow.
#ifndef RUSHLIGHT_REALTIME_TILE_LIGHTS_WAYS_GLSL
#define RUSHLIGHT_REALTIME_TILE_LIGHTS_WAYS_GLSL

#include "gpu_scene/lights/lights.glsl"

// The shadow ray from `position` to a point of a triangle. It stops short of the plane, however slanted it is.
vec4 way_to_glow(vec3 position, vec3 point, vec3 normal) {
  float metres = max(distance(position, point), 1e-9);
  vec3 direction = (point - position) / metres;
  float slack = 4e-6 * (length(position) + metres) / max(abs(dot(direction, normal)), 1e-9);
  return vec4(direction, max(0.999 * metres - slack, 0.5 * metres));
}

// `normal` is as for shadow_disc(), and `u` picks a point of the disc.
vec4 way_to_sun(LightSource sun, vec3 normal, vec2 u) {
  return vec4(shadow_disc_ray(shadow_disc(sun, vec3(0.0), normal), sample_disc(u)).xyz,
              sun.casts_shadows != 0u ? 1e30 : 0.0);
}

// Softens the way to a point or a spot by its radius. Other ways stay as they are.
vec4 softened_way(vec4 way, Lights lights, uint kind, uint slot, vec3 position, vec3 normal, vec2 u) {
  if (has_area(kind) || way.w == 0.0) return way;
  return shadow_disc_ray(shadow_disc(lights.lamps.at[slot].source, lights.placed.at[slot].position - position, normal),
                         sample_disc(u));
}

#endif
