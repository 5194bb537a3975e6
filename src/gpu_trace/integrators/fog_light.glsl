// Single scattering, as in trace/integrators/fog_light.cpp, a shadow ray at a time.
#ifndef RUSHLIGHT_GPU_TRACE_INTEGRATORS_FOG_LIGHT_GLSL
#define RUSHLIGHT_GPU_TRACE_INTEGRATORS_FOG_LIGHT_GLSL

#include "gpu_trace/integrators/direct_light.glsl"

// What the rays of one estimate share.
struct FogSample {
  float place;   // Picked by the fog's density.
  float across;  // For a point that is picked by the angle that a light sees it at.
};

FogSample sample_fog(FogLine line, inout Sampler numbers) {
  float place = sample_scattering(line, draw_line(numbers));
  return FogSample(place, draw_line(numbers));
}

// A sky with a map gets a ray by the phase function, and another by its brightness.
uint fog_sky_ray_count() {
  return sky_is_dark() ? 0u : sky_is_uniform() ? 1u : 2u;
}

// Each light gets a ray from each of the two points. A sun's second is never needed.
uint fog_ray_count() {
  return fog_sky_ray_count() + 2u * (setup.lights.choice_count + setup.lights.listed_count);
}

LightRay fog_sky_ray(FogLine line, float metres, uint number, vec2 u) {
  vec3 direction = number == 0u ? sample_fog_direction(line, metres, u) : sample_sky(vec3(0.0), u).direction;
  vec4 scattering = fog_scattering(line, metres, direction);
  float both = scattering.a + (sky_is_uniform() ? 0.0 : sky_pdf(vec3(0.0), direction));
  vec3 light = both > 0.0 ? sky_radiance(direction) * scattering.rgb * (-expm1(-line.depth) / both) : vec3(0.0);
  return LightRay(ray_to(point_at(line, metres), direction, ENDLESS), unshared_light(light), true, true);
}

// What a light gives a point of the line, times `weight`.
LightRay fog_ray_to(FogLine line, float metres, uint light, vec2 u, float weight) {
  LightRay result = no_light_ray();
  result.ray.origin = point_at(line, metres);
  vec3 direction, lux;
  float reach;
  if (is_punctual(light)) {
    Source source = source_of(light);
    IncidentLight incident = incident_from(source, result.ray.origin);
    aim_at(source, u, vec3(0.0), result.ray);
    result.is_far = source.light.kind == LIGHT_SUN;
    direction = incident.direction;
    lux = incident.lux;
    reach = result.is_far ? 0.0 : incident.distance;
  } else {
    LightSample picked = sample_emitter(light, result.ray.origin, u);
    result.ray = masked_ray(ray_to(result.ray.origin, picked.target - result.ray.origin, 1.0), unseen_by_light(light));
    direction = picked.direction;
    lux = picked.pdf > 0.0 ? picked.radiance / picked.pdf : vec3(0.0);
    reach = length(result.ray.direction);
  }
  if (lux == vec3(0.0)) return result;
  result.light = unshared_light(lux * fog_scattering(line, metres, direction).rgb *
                                (weight * fog_transmittance(ray_to(result.ray.origin, direction, reach))));
  result.casts_shadows = casts_shadows(light);
  return result;
}

LightRay fog_light_ray(FogLine line, FogSample points, uint number, inout Sampler numbers) {
  vec2 u = draw_square(numbers);
  if (number < fog_sky_ray_count()) return fog_sky_ray(line, points.place, number, u);
  uint which = (number - fog_sky_ray_count()) / 2u;
  bool by_angle = (number - fog_sky_ray_count()) % 2u == 1u;
  bool is_listed = which >= setup.lights.choice_count;
  Receiver whole = Receiver(point_at(line, line.ends.x), vec3(0.0), line.direction * (line.ends.y - line.ends.x));
  Receiver point = Receiver(point_at(line, points.place), vec3(0.0), vec3(0.0));
  LightChoice choice = LightChoice(setup.lights.sampled_count + which - setup.lights.choice_count, 1.0);
  if (!is_listed) choice = choose_light(which, by_angle ? whole : point, numbers);
  if (!(choice.probability > 0.0)) return no_light_ray();

  EquiangularSpan span = EquiangularSpan(vec2(0.0), vec2(0.0), 0.0, 0.0);
  if (!is_glowing_object(choice.light)) {
    Source source = source_of(choice.light);
    span = equiangular_span(source.light, line.origin - source.position, line.direction, line.ends);
  }
  if (by_angle && is_empty(span)) return no_light_ray();
  float metres = by_angle ? sample_equiangular(span, points.across) : points.place;
  point.position = point_at(line, metres);
  // The chances of picking the light: for the point, and for the whole line.
  float other = is_listed ? 1.0 : probability_of(choice.light, by_angle ? point : whole);
  vec2 chances = by_angle ? vec2(other, choice.probability) : vec2(choice.probability, other);
  vec2 fog = fog_at(line, metres);
  float reaching = fog.x * exp(-fog.y);
  float both = chances.x * reaching / -expm1(-line.depth) + chances.y * equiangular_density(span, metres);
  return reaching > 0.0 && both > 0.0 ? fog_ray_to(line, metres, choice.light, u, reaching / both) : no_light_ray();
}

#endif
