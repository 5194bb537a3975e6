// Whitted's light, as in trace/integrators/soft_shadows.hpp. What a source would give with nothing in the way is exact,
// and a fan of shadow rays finds the share of it that arrives.
#ifndef RUSHLIGHT_GPU_TRACE_WHITTED_FANS_GLSL
#define RUSHLIGHT_GPU_TRACE_WHITTED_FANS_GLSL

#include "gpu_trace/integrators/direct_light.glsl"
#include "gpu_trace/world/visibility.glsl"
#include "optics/projected_solid_angle.h"
#include "optics/whitted.h"

// After the kinds of light.
const uint SKY_FAN = LIGHT_ELLIPSOID + 1u;

struct Fan {
  vec3 unshadowed;  // In cd/m² towards the eye.
  int count;        // Of rays. With none, all of the light arrives.
  uint kind;
  Source source;
  Ray start;
  vec3 normal;   // Rays are weighted by the light that they bring to this.
  vec3 horizon;  // A ray that would go below this plane is mirrored in it.
};

// A surface has one for the sky, then one for each lamp and each listed light.
uint fan_count() {
  return 1u + setup.lights.lamp_count + setup.lights.listed_count;
}

// `response` is the diffuse lobe's.
Fan make_fan(Surface surface, LobeProbabilities lobes, PathHistory history, vec3 response, uint number, int count) {
  Fan fan;
  fan.count = count;
  fan.normal = surface.bsdf.normal;
  fan.horizon = surface.geometric_normal;
  fan.start = ray_towards(surface, fan.horizon);
  fan.kind = SKY_FAN;
  if (number == 0u) {
    fan.unshadowed = sky_irradiance(fan.normal) * response;
    return fan;
  }
  uint light = number - 1u;
  fan.source = source_of(is_lamp(light) ? light : setup.lights.sampled_count + light - setup.lights.lamp_count);
  LightSource source = fan.source.light;
  fan.kind = source.kind;
  if (is_lamp(light)) {
    vec3 offset = fan.source.position - surface.position;
    fan.unshadowed = area_light_radiance(source, offset) * response;
    if (fan.unshadowed != vec3(0.0))
      fan.unshadowed *=
          projected_solid_angle(source, offset, fan.normal) * fog_transmittance(ray_to(surface.position, offset, 1.0));
    if (source.kind == LIGHT_SPHERE && length(fan.source.position - fan.start.origin) <= source.radius) fan.count = 0;
  } else if (HAS(PUNCTUAL_LIGHTS)) {
    LightRay ray = unaimed_light_ray(surface, lobes, history, fan.source);
    fan.unshadowed = ray.light.open;
    fan.start = ray.ray;
    if (source.radius == 0.0) fan.count = 1;
  }
  if (source.casts_shadows == 0u) fan.count = 0;
  return fan;
}

// Half of the rays follow the cosine and half the map's brightness, joined by the balance heuristic.
vec3 sky_map_fan_direction(vec3 normal, vec2 u, out float weight) {
  bool by_brightness = u.x < 0.5;
  u.x = by_brightness ? 2.0 * u.x : 2.0 * u.x - 1.0;
  vec3 direction = by_brightness ? sample_sky(normal, u).direction : basis_around(normal) * sample_cosine(u);
  float cosine = dot(direction, normal);
  weight = cosine > 0.0 ? sum_of(sky_radiance(direction)) * cosine / (sky_pdf(normal, direction) + cosine / PI) : 0.0;
  return direction;
}

// For a point of the unit square.
Ray fan_ray(Fan fan, vec2 u, out float weight) {
  Ray ray = fan.start;
  weight = 1.0;
  if (HAS(PUNCTUAL_LIGHTS) && !has_area(fan.kind)) {
    aim_at(fan.source, u, fan.horizon, ray);
    return ray;
  }
  vec3 center = fan.source.position - ray.origin;
  if (HAS(LAMPS) && fan.kind == LIGHT_RECTANGLE) {
    ray.direction = center + point_on_rectangle(fan.source.light, u);
    ray.reach = SHORT_OF_LIGHT;
    // Relative to its centre's, so that a scene of any size stays within a float's range.
    float nearness = dot(center, center) / dot(ray.direction, ray.direction);
    weight = max(dot(ray.direction, fan.normal), LEAST_FAN_COSINE * length(center)) * nearness * nearness;
  } else if (HAS(LAMPS) && fan.kind == LIGHT_SPHERE) {
    AreaLightSample picked = sample_area_light(fan.source.light, center, u);
    ray.direction = picked.direction;
    ray.reach = picked.distance * SHORT_OF_LIGHT;
    weight = max(dot(ray.direction, fan.normal), LEAST_FAN_COSINE);
  } else {
    ray.direction =
        sky_is_uniform() ? basis_around(fan.normal) * sample_cosine(u) : sky_map_fan_direction(fan.normal, u, weight);
  }
  ray.direction -= fan.horizon * (2.0 * min(dot(ray.direction, fan.horizon), 0.0));
  return ray;
}

// The light that arrives. `shift` is as for lattice_point().
vec3 trace_fan(Fan fan, vec2 shift) {
  if (fan.count == 0 || fan.unshadowed == vec3(0.0)) return fan.unshadowed;
  vec4 seen = vec4(0.0);
  for (int index = 0; index < fan.count; ++index) {
    float weight;
    Ray ray = fan_ray(fan, lattice_point(index, fan.count, shift), weight);
    if (weight > 0.0) seen += vec4(transmittance_along(ray).light, 1.0) * weight;
  }
  return seen.a > 0.0 ? fan.unshadowed * seen.rgb / seen.a : vec3(0.0);
}

#endif
