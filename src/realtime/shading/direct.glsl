// The light that comes to a surface straight from lamps and suns.
#ifndef RUSHLIGHT_REALTIME_SHADING_DIRECT_GLSL
#define RUSHLIGHT_REALTIME_SHADING_DIRECT_GLSL

#include "optics/lights.h"
#include "realtime/lights/clusters.glsl"
#include "realtime/surfaces/surface.glsl"

vec3 lamp_light(Lights lights, uint slot, Surface surface) {
  PlacedLamp lamp = lights.placed.at[slot];
  vec3 offset = lamp.position - surface.position;
  float distance_squared = max(dot(offset, offset), MIN_DISTANCE_SQUARED);
  vec3 to_light = offset * inversesqrt(distance_squared);
  float falloff = distance_falloff(distance_squared, lamp.inverse_range_squared);
  if (lamp.kind == LAMP_SPOT) {
    falloff *= cone_falloff(-dot(to_light, lights.lamps.at[slot].direction), lights.lamps.at[slot].cos_outer,
                            lights.lamps.at[slot].cone_scale);
  }
  if (falloff == 0.0) return vec3(0.0);
  return lamp.strength * falloff * response(surface, to_light);
}

// From one batch of lamps, and with the first batch, from the suns.
vec3 direct_light(Lights lights, Clusters clusters, ivec2 pixel, Surface surface) {
  vec3 sum = vec3(0.0);
  LampWalk walk = walk_lamps(clusters, pixel, surface.position);
  while (next_lamp(clusters, walk)) sum += lamp_light(lights, walk.lamp, surface);
  for (uint index = 0u; index < (walk.first_lamp == 0u ? lights.suns.count.x : 0u); ++index) {
    Sun sun = lights.suns.at[index];
    sum += sun.strength * response(surface, sun.to_light);
  }
  return sum;
}

#endif
