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
const uint SINGLE_RAY = SKY_FAN + 1u;  // It is already aimed.

struct Fan {
  UnshadowedLight light;  // In cd/m² towards the eye.
  int count;              // Of rays. With none, all of the light arrives.
  uint kind;
  Source source;
  Ray start;
  vec3 normal;       // Rays are weighted by the light that they bring to this.
  vec3 horizon;      // A ray that would go below this plane is mirrored in it.
  uint left_sphere;  // As in FanBounds.
};

Fan single_ray(LightRay ray, vec3 weight) {
  Fan fan;
  fan.light = scaled_light(ray.light, weight);
  fan.count = int(ray.casts_shadows);
  fan.kind = SINGLE_RAY;
  fan.start = ray.ray;
  return fan;
}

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
  fan.left_sphere = surface.triangle_id == ABSENT && surface.front ? surface.instance : ABSENT;
  if (number == 0u) {
    fan.light = unshared_light(sky_irradiance(fan.normal) * response);
    return fan;
  }
  uint light = number - 1u;
  fan.source = source_of(is_lamp(light) ? light : setup.lights.sampled_count + light - setup.lights.lamp_count);
  LightSource source = fan.source.light;
  fan.kind = source.kind;
  if (is_lamp(light)) {
    vec3 offset = fan.source.position - surface.position;
    vec3 unshadowed = area_light_radiance(source, offset) * response;
    if (is_overlooked(surface, source.unseen_layers)) unshadowed = vec3(0.0);
    if (unshadowed != vec3(0.0))
      unshadowed *=
          projected_solid_angle(source, offset, fan.normal) * fog_transmittance(ray_to(surface.position, offset, 1.0));
    fan.light = unshared_light(unshadowed);
    if (source.kind == LIGHT_SPHERE && length(fan.source.position - fan.start.origin) <= source.radius) fan.count = 0;
  } else if (HAS(PUNCTUAL_LIGHTS)) {
    LightRay ray = unaimed_light_ray(surface, lobes, history, fan.source);
    fan.light = ray.light;
    fan.start = ray.ray;
    if (source.radius == 0.0) fan.count = 1;
  }
  fan.start.unseen_layers = if_masked(source.unseen_layers);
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
  if (fan.kind == SINGLE_RAY) return ray;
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

FanBounds bounds_of(Fan fan) {
  FanBounds bounds = FanBounds(fan.start.origin, fan.horizon, vec2(0.0, 1.0), fan.horizon, fan.left_sphere);
  if (fan.kind == SKY_FAN) return bounds;
  LightSource light = fan.source.light;
  vec3 offset = fan.kind == LIGHT_SUN ? -light.direction : fan.source.position - fan.start.origin;
  // A punctual light's disc lies within the sphere of its radius.
  float sine = bounding_radius(light) * inversesqrt(dot(offset, offset));
  bounds.axis = normalize(offset);
  bounds.spread = sine < 1.0 ? vec2(sine_of(sine), sine) : vec2(-1.0, 0.0);
  float rise = dot(bounds.axis, fan.horizon);
  if (rise > 0.0) return bounds;
  if (has_area(fan.kind)) {
    bounds.axis -= fan.horizon * (2.0 * rise);
  } else {
    bounds.horizon = vec3(0.0);
    bounds.left_sphere = ABSENT;
  }
  return bounds;
}

// The light that arrives. `shift` is as for lattice_point(). The shader has `occluders` and `occluder_count`.
vec3 trace_fan(Fan fan, vec2 shift) {
  if (fan.count == 0 || fan.light.dimmed == vec3(0.0)) return fan.light.dimmed;
  // A single ray shares its light with scattered ones, which also stop at what casts no shadow.
  bool is_screened = fan.kind != SINGLE_RAY;
  uint met = is_screened ? screen_fan(occluders, occluder_count, bounds_of(fan)) : 0u;
  if (is_screened && met == 0u) return fan.light.dimmed;
  vec4 seen = vec4(0.0);
  for (int index = 0; index < fan.count; ++index) {
    float weight;
    Ray ray = fan_ray(fan, lattice_point(index, fan.count, shift), weight);
    if (!(weight > 0.0)) continue;
    vec3 share;
    if (!is_screened || if_masked(ray.unseen_layers) != 0u ||
        !screen_ray(occluders, met, ray.origin, ray.direction, ray.reach, share)) {
      ShadowTransmittance transmittance = transmittance_along(ray);
      if (!is_screened) return shadowed_light(fan.light, transmittance);
      share = transmittance.light;
    }
    seen += vec4(share, 1.0) * weight;
  }
  return seen.a > 0.0 ? fan.light.dimmed * seen.rgb / seen.a : vec3(0.0);
}

#endif
