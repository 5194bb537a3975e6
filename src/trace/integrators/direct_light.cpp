#include "trace/integrators/direct_light.hpp"

namespace rushlight::trace {
namespace {

/// `probability` is that of having picked the light. `emitter` is null for the sky.
void add_sample(const Lighting& lighting, const Vertex& vertex, Branching branching, const LightSample& sample,
                const optics::GuidedPdf& guided, float probability, const Emitter* emitter,
                const Accumulator& accumulator) {
  const auto& [surface, lobes, state, guide] = vertex;
  const float pdf = sample.pdf * probability;
  if (!(pdf > 0) || sample.radiance == vec3(0)) return;
  UnshadowedLight response = area_light_response(surface.bsdf, lobes, state, surface.geometric_normal, sample.direction,
                                                 pdf, branching == Branching::glossy_lobes, guided);
  if (response.dimmed == vec3(0)) return;
  Ray ray = ray_to(surface, sample);
  // Scattered rays know no mask, so they have no share in a light that has one.
  if (emitter && emitter->unseen_layers != 0) {
    if (!emitter->sees(surface)) return;
    ray.unseen_layers = emitter->unseen_layers;
    response.open = response.dimmed;
  }
  const Accumulator arriving =
      accumulator.times(sample.radiance * ((sample.target ? lighting.air.transmittance(ray) : 1) / pdf));
  !emitter || emitter->casts_shadows ? arriving.add(ray, response) : arriving.add(response.dimmed);
}

void add_sky_light(const Lighting& lighting, const Vertex& vertex, Branching branching, vec3 normal, vec2 u,
                   const Accumulator& accumulator) {
  const VertexGuide& guide = vertex.guide;
  LightSample sample;
  if (optics::takes_share(guide.guidance.known.shares.x, u.x)) {
    const vec3 direction = sample_guide(guide.words, guide.guidance.cell, optics::GUIDE_SKY, u);
    sample = {direction, lighting.sky.radiance(direction), lighting.sky.pdf(normal, direction)};
  } else {
    sample = lighting.sky.sample(normal, u);
  }
  const optics::GuidedPdf guided = guide.pdf_of(sample.direction);
  const float unguided = sample.pdf;
  sample.pdf = optics::sky_pdf_with(sky_part_of(guided), unguided);
  if (guide.record) guide.record->sky = optics::guide_ray(sample.direction, sample.pdf, sample.pdf / unguided);
  const LobeProbabilities lobes = lobes_for_sky(vertex.lobes, vertex.state, lighting.backdrop_is_cut_out);
  add_sample(lighting, {vertex.surface, lobes, vertex.state, guide}, branching, sample, guided, 1, nullptr,
             accumulator);
}

/// The share of an emitter's light that a scattered ray keeps.
float emission_weight(const Lighting& lighting, const PathState& state, std::uint32_t index, dvec3 point) {
  if (sources_are_counted(state)) return 0;
  if (state.pdf == 0) return 1;
  const Emitter& emitter = lighting.lights.sampled(index);
  if (!emitter.casts_shadows || emitter.unseen_layers != 0) return 0;
  const float pdf = emitter_pdf(lighting.world, emitter, state.receiver.position, point);
  return optics::mis_weight(state.pdf, pdf * lighting.lights.probability_of(index, state.receiver));
}

}  // namespace

void add_punctual_light(const Lighting& lighting, const Vertex& vertex, const Emitter& light, Sampler& sampler,
                        const Accumulator& accumulator) {
  const vec2 on_disc = light.radius > 0 ? optics::sample_disc(draw_square(sampler)) : vec2(0);
  const IncidentLight incident = incident_from(light, vertex.surface.position);
  if (incident.lux == vec3(0) || !light.sees(vertex.surface)) return;
  vec3 unshadowed = incident.lux * punctual_response(vertex, incident.direction);
  if (unshadowed == vec3(0)) return;
  unshadowed *= lighting.fog_transmittance(light, incident, vertex.surface.position);
  if (!light.casts_shadows) return accumulator.add(unshadowed);
  std::optional<Ray> ray = shadow_ray(lighting.world, vertex.surface, incident.direction);
  if (!ray) return;
  aim_at(light, on_disc, vertex.surface.geometric_normal, *ray);
  accumulator.add(*ray, unshadowed);
}

Ray ray_to(const Surface& surface, const LightSample& sample) {
  Ray ray = surface.ray_towards(sample.direction);
  if (sample.target) {
    ray.direction = *sample.target - ray.origin;
    ray.t_max = 1;
  }
  return ray;
}

void add_sampled_light(const Lighting& lighting, const Vertex& vertex, Branching branching, Sampler& sampler,
                       const Accumulators& accumulators) {
  const Receiver receiver = receiver_at(vertex.surface);
  if (!lighting.sky.is_dark())
    add_sky_light(lighting, vertex, branching, receiver.normal, draw_square(sampler), accumulators.far);
  const auto add = [&](const Emitter& emitter, float probability) {
    if (emitter.is_punctual())
      return add_punctual_light(lighting, vertex, emitter, sampler, accumulators.near.times(1 / probability));
    const LightSample sample = sample_emitter(lighting.world, emitter, receiver.position, draw_square(sampler));
    if (sample.pdf == 0) return;  // It may have no direction for the guide to look up.
    add_sample(lighting, vertex, branching, sample, vertex.guide.pdf_of(sample.direction), probability, &emitter,
               accumulators.near);
  };
  lighting.lights.for_each_choice(
      receiver, [&] { return draw_line(sampler); }, add);
}

RayEmission emission_along(const Lighting& lighting, const PathState& state, Ray ray, const Hit& hit) {
  ray.t_max = hit.t;
  RayEmission emission{hit.t};
  lighting.lights.for_each_lamp_along(ray, [&](std::uint32_t index, float t) {
    const Emitter& lamp = lighting.lights.sampled(index);
    if (!state.from_camera) {
      const float share = emission_weight(lighting, state, index, ray.origin + dvec3(ray.direction * t));
      const float left = lighting.air.transmittance({ray.origin, ray.direction, ray.t_min, t});
      emission.lamps += area_light_radiance(lamp, lamp.offset_from(state.receiver.position)) * (share * left);
    } else if (t <= emission.t) {
      emission = {.t = t, .ends = true, .end = vec4(lamp.strength, 1)};
    }
  });
  if (hit || emission.ends) return emission;
  emission.ends = true;
  emission.end = vec4(0, 0, 0, 1);
  if (state.from_camera && lighting.backdrop) {
    emission.end = *lighting.backdrop;
  } else if (!lighting.sky.is_dark() && !sources_are_counted(state) &&
             !(state.only_transmitted && lighting.backdrop_is_cut_out)) {
    const auto sky_pdf = [&] {
      return optics::sky_pdf_with(state.sky_guide, lighting.sky.pdf(state.receiver.normal, ray.direction));
    };
    const float share = state.pdf > 0 ? optics::mis_weight(state.pdf, sky_pdf()) : 1;
    emission.end = vec4(lighting.sky.radiance(ray.direction) * share, 1);
    if (state.only_transmitted && state.sharp) emission.end += vec4(lighting.sky.disc_radiance(ray.direction), 0);
  }
  return emission;
}

vec3 surface_emission(const Lighting& lighting, const PathState& state, const Surface& surface, const Hit& hit) {
  if (surface.material->source->unlit) return state.diffused ? vec3(0) : surface.bsdf.base.base_color;
  if (surface.emission == vec3(0)) return vec3(0);
  if (!lighting.world.appearance(hit.primitive.object).casts_shadows)
    return state.sees_glow ? surface.emission : vec3(0);
  return surface.emission * emission_weight(lighting, state, lighting.lights.index_of(hit.primitive), surface.position);
}

}  // namespace rushlight::trace
