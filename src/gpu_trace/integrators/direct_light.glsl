// Light straight from its sources, as in trace/integrators/direct_light.hpp. Shadow rays are made one at a time, by
// number, so that a shader has one place where it queues or traces them.
#ifndef RUSHLIGHT_GPU_TRACE_INTEGRATORS_DIRECT_LIGHT_GLSL
#define RUSHLIGHT_GPU_TRACE_INTEGRATORS_DIRECT_LIGHT_GLSL

#include "gpu_trace/integrators/path_state.glsl"
#include "gpu_trace/lights/light_tree.glsl"
#include "gpu_trace/lights/sky.glsl"
#include "gpu_trace/media/fog.glsl"
#include "optics/guided_sampling.h"

struct LightRay {
  Ray ray;
  UnshadowedLight light;
  bool casts_shadows;
  bool is_far;  // Whether it is the sun's or the sky's, for which there is fog only on the way to the eye.
};

LightRay no_light_ray() {
  return LightRay(ray_to(vec3(0.0), vec3(1.0), 0.0), unshared_light(vec3(0.0)), false, false);
}

// The shadow ray from a surface to a sample of an emitter.
Ray ray_to_sample(Surface surface, LightSample picked) {
  Ray ray = ray_towards(surface, picked.direction);
  ray.direction = picked.target - ray.origin;
  ray.reach = 1.0;
  return ray;
}

// For a ray to a lamp or a glowing object. Scattered rays know no mask, so they have no share in a light that has one.
void apply_mask(Surface surface, uint light, inout LightRay ray) {
  ray.ray.unseen_layers = unseen_by_light(light);
  if (ray.ray.unseen_layers == 0u) return;
  ray.light.open = ray.light.dimmed;
  if (is_overlooked(surface, ray.ray.unseen_layers)) ray.light = unshared_light(vec3(0.0));
}

// The share of a punctual light's beam that fog lets reach a point.
float fog_transmittance_from(Source source, IncidentLight incident, vec3 point) {
  return source.light.kind == LIGHT_SUN ? 1.0 : fog_transmittance(ray_to(point, incident.direction, incident.distance));
}

// What a punctual light would give a surface, and the start of its shadow rays.
LightRay unaimed_light_ray(Surface surface, LobeProbabilities lobes, PathHistory history, Source source) {
  LightRay result = no_light_ray();
  IncidentLight incident = incident_from(source, surface.position);
  result.casts_shadows = source.light.casts_shadows != 0u;
  result.is_far = source.light.kind == LIGHT_SUN;
  bool is_open = start_shadow_ray(surface, incident.direction, result.ray) || !result.casts_shadows;
  if (!is_open || incident.lux == vec3(0.0) || is_overlooked(surface, source.light.unseen_layers)) return result;
  result.light = unshared_light(incident.lux * punctual_response(surface.bsdf, lobes, history, incident.direction) *
                                fog_transmittance_from(source, incident, surface.position));
  return result;
}

// How many rays a surface sends to the sky and to the lights that are sampled. Those to the listed ones follow.
uint sampled_ray_count() {
  return uint(!sky_is_dark()) + setup.lights.choice_count;
}

// What a guide says at a surface.
struct VertexGuide {
  GuideWords words;
  Guidance guidance;
  bool trains;
  GuideRay sky_record;  // Is set if it trains.
};

LightSample sample_guided_sky(VertexGuide guide, vec3 normal, vec2 u) {
  if (!takes_share(guide.guidance.known.shares.x, u.x)) return sample_sky(normal, u);
  vec3 direction = sample_guide(guide.words, guide.guidance.cell, GUIDE_SKY, u);
  return LightSample(direction, sky_radiance(direction), sky_pdf(normal, direction), vec3(0.0));
}

LightRay surface_light_ray(Surface surface, LobeProbabilities lobes, PathHistory history, uint number,
                           inout Sampler numbers, inout VertexGuide guide) {
  Receiver receiver = Receiver(surface.position, receiver_normal(surface.bsdf), vec3(0.0));
  bool is_sky = number == 0u && !sky_is_dark();
  LightChoice choice = LightChoice(setup.lights.sampled_count + number - sampled_ray_count(), 1.0);
  if (!is_sky && number < sampled_ray_count()) choice = choose_light(number - uint(!sky_is_dark()), receiver, numbers);
  vec2 u = draw_square(numbers);
  LightRay result = no_light_ray();
  if (!(choice.probability > 0.0)) return result;

  if (!is_sky && is_punctual(choice.light)) {
    Source source = source_of(choice.light);
    result = unaimed_light_ray(surface, lobes, history, source);
    result.light = scaled_light(result.light, vec3(1.0 / choice.probability));
    aim_at(source, u, surface.geometric_normal, result.ray);
    return result;
  }

  LightSample picked =
      is_sky ? sample_guided_sky(guide, receiver.normal, u) : sample_emitter(choice.light, surface.position, u);
  GuidedPdf guided = guided_pdf(guide.words, guide.guidance, picked.direction);
  float pdf = is_sky ? sky_pdf_with(sky_part_of(guided), picked.pdf) : picked.pdf * choice.probability;
  if (is_sky && guide.trains) guide.sky_record = guide_ray(picked.direction, pdf, pdf / picked.pdf);
  if (!(pdf > 0.0) || picked.radiance == vec3(0.0)) return result;
  result.ray = is_sky ? ray_towards(surface, picked.direction) : ray_to_sample(surface, picked);
  lobes = lobes_for_sky(lobes, history, is_sky && setup.sky.is_cut_out != 0u);
  result.light = scaled_light(
      area_light_response(surface.bsdf, lobes, history, surface.geometric_normal, picked.direction, pdf, false, guided),
      picked.radiance * ((is_sky ? 1.0 : fog_transmittance(result.ray)) / pdf));
  result.casts_shadows = is_sky || casts_shadows(choice.light);
  result.is_far = is_sky;
  if (!is_sky) apply_mask(surface, choice.light, result);
  return result;
}

// The share of an emitter's light that a scattered ray keeps. `pdf` is that of the point of it, had it been sampled.
float emission_weight(PathState state, Ray ray, uint light, float pdf) {
  if (sources_are_counted(state.history)) return 0.0;
  if (state.history.pdf == 0.0) return 1.0;
  if (!casts_shadows(light) || unseen_by_light(light) != 0u) return 0.0;
  return mis_weight(state.history.pdf,
                    pdf * probability_of(light, Receiver(ray.origin, state.receiver_normal, vec3(0.0))));
}

// What a ray finds up to a surface, or beyond the scene if it meets none.
struct RayEmission {
  float t;     // Where it stops.
  vec3 lamps;  // From those that it passes, as fog has dimmed them.
  bool ends;
  vec4 end;   // If it ends short of any surface: the sky, the backdrop or a lamp that the camera sees, before fog.
  uint lamp;  // That lamp, or ABSENT.
};

// The ray reaches as far as its surface, if it has one.
RayEmission emission_along(PathState state, Ray ray, bool has_surface) {
  RayEmission emission = RayEmission(ray.reach, vec3(0.0), false, vec4(0.0, 0.0, 0.0, 1.0), ABSENT);
  for (uint node = 0u; HAS(LAMPS);) {
    float t;
    uint light = next_lamp_along(ray, node, t);
    if (light == ABSENT) break;
    Source lamp = source_of(light);
    vec3 offset = lamp.position - ray.origin;
    if (!state.history.from_camera) {
      float share = emission_weight(state, ray, light, area_light_pdf(lamp.light, offset, ray.direction * t));
      float left = fog_transmittance(Ray(ray.origin, ray.direction, t, ray.start, ABSENT, 0u));
      emission.lamps += area_light_radiance(lamp.light, offset) * (share * left);
    } else if (t <= emission.t) {
      emission = RayEmission(t, vec3(0.0), true, vec4(lamp.light.strength, 1.0), light);
    }
  }
  if (has_surface || emission.ends) return emission;
  emission.ends = true;
  if (state.history.from_camera && setup.sky.has_backdrop != 0u) {
    emission.end = setup.sky.backdrop;
  } else if (!sky_is_dark() && !sources_are_counted(state.history) &&
             !(state.history.only_transmitted && setup.sky.is_cut_out != 0u)) {
    float pdf = state.history.pdf;
    emission.end.rgb =
        sky_radiance(ray.direction) *
        (pdf > 0.0 ? mis_weight(pdf, sky_pdf_with(state.sky_guide, sky_pdf(state.receiver_normal, ray.direction)))
                   : 1.0);
    if (state.history.only_transmitted && state.history.sharp)
      emission.end.rgb += disc_luminance(setup.sky.discs, ray.direction);
  }
  return emission;
}

// What a surface gives off itself, as far as the ray that found it is to count it.
vec3 surface_emission(PathState state, Ray ray, Surface surface) {
  if (surface.is_unlit) return state.history.diffused ? vec3(0.0) : surface.bsdf.base.base_color;
  if (surface.emission == vec3(0.0)) return vec3(0.0);
  if ((world.instances.at[surface.instance].flags & (RAY_OPAQUE_CASTERS | RAY_TRANSLUCENT_CASTERS)) == 0u)
    return state.history.sees_glow ? surface.emission : vec3(0.0);
  return surface.emission * emission_weight(state, ray, light_of(surface), glow_pdf(surface, ray.origin));
}

#endif
