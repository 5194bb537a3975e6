// The light that comes to a surface straight from lamps and suns.
#ifndef RUSHLIGHT_REALTIME_SHADING_DIRECT_GLSL
#define RUSHLIGHT_REALTIME_SHADING_DIRECT_GLSL

#include "realtime/clusters/clusters.glsl"
#include "realtime/fog/media.glsl"
#include "realtime/shading/area_lights.glsl"
#include "realtime/shading/sheets.glsl"
#include "realtime/shadows/shadows.glsl"

// Whatever a scene does not use is compiled out, which leaves more threads in flight.
VARIANT(1) bool has_shadows = false;
VARIANT(2) bool has_area_lights = false;
VARIANT(3) bool has_fog = false;

vec3 lamp_light(Lights lights, Shadows shadows, Fog fog, uint slot, Surface surface, vec2 noise) {
  PlacedLamp lamp = lights.placed.at[slot];
  vec3 offset = lamp.position - surface.position;
  float distance_squared = max(dot(offset, offset), MIN_DISTANCE_SQUARED);
  vec3 light = lamp.strength * range_window(distance_squared, lamp.inverse_range_squared);
  if (light == vec3(0.0) || lamp_overlooks(lights, slot, surface.object_layers)) return vec3(0.0);

  if (has_area_lights && has_area(lamp.kind)) {
    light *= area_response(lights.lamps.at[slot].source, offset, surface.bsdf);
  } else {
    vec3 to_light = offset * inversesqrt(distance_squared);
    light *= spot_filter(lights, slot, lamp.kind, -to_light);
    if (light == vec3(0.0)) return light;
    vec3 share = evaluate_bsdf(surface.bsdf, to_light);
    if (surface.bsdf.base.transmission > 0.0 && max_component(share) < FAINTEST_ON_GLASS) return vec3(0.0);
    light *= share / distance_squared;
  }
  if (has_fog)
    light *= transmittance(fog, surface.position, offset * inversesqrt(distance_squared), sqrt(distance_squared));
  if (!has_shadows || light == vec3(0.0)) return light;
  return light * lamp_shadow(shadows, slot, lamp.position, surface.position, lit_side(surface, offset),
                             surface.is_curved, noise);
}

vec3 light_of_batch(Lights lights, Clusters clusters, Shadows shadows, Fog fog, ivec2 pixel, Surface surface,
                    vec2 noise) {
  vec3 sum = vec3(0.0);
  for (LampWalk walk = walk_lamps(clusters, pixel, surface.position); next_lamp(clusters, walk);)
    sum += lamp_light(lights, shadows, fog, walk.lamp, surface, noise);
  return sum;
}

// The suns go with the first batch of lamps.
uint suns_of_batch(Lights lights, Clusters clusters) {
  return clusters.pool.at[POOL_FIRST_LAMP] == 0u ? lights.suns.count : 0u;
}

vec3 cascades_shadow(Shadows shadows, View view, Sun sun, Surface surface, vec2 noise) {
  if (!has_shadows) return vec3(1.0);
  return sun_shadow(shadows, view, sun.slot, surface.position, lit_side(surface, -sun.source.direction),
                    surface.is_curved, noise);
}

// From one batch, with the shadows of maps alone.
vec3 direct_light(Lights lights, Clusters clusters, Shadows shadows, Fog fog, View view, ivec2 pixel, Surface surface) {
  vec2 noise = noise_at(view, pixel);
  vec3 sum = light_of_batch(lights, clusters, shadows, fog, pixel, surface, noise);
  for (uint index = 0u; index < suns_of_batch(lights, clusters); ++index) {
    Sun sun = lights.suns.at[index];
    vec3 light = sun.source.strength * evaluate_bsdf(surface.bsdf, -sun.source.direction);
    if (light != vec3(0.0) && !overlooks(sun.source.unseen_layers, surface.object_layers))
      sum += light * cascades_shadow(shadows, view, sun, surface, noise);
  }
  return sum;
}

#endif
