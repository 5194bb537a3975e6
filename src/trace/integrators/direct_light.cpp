#include "trace/integrators/direct_light.hpp"

namespace rushlight::trace {
namespace {

/// `probability` is that of having picked the light.
void add_sample(const Lighting& lighting, const Vertex& vertex, Branching branching, const LightSample& sample,
                float probability, bool casts_shadows, const Accumulator& accumulator) {
  const auto& [surface, lobes, state] = vertex;
  const float pdf = sample.pdf * probability;
  if (!(pdf > 0) || sample.radiance == vec3(0)) return;
  const bool behind = glm::dot(sample.direction, surface.geometric_normal) < 0;
  if (behind && state.has_area_light) return;

  vec3 shared(0), whole(0), diffuse(0);
  for (Lobe lobe = 0; lobe < LOBE_COUNT; ++lobe) {
    if (lobes.of[lobe] == 0 || is_smooth(surface.bsdf, lobe) || behind != (lobe == LOBE_TRANSMISSION)) continue;
    if (lobe == LOBE_DIFFUSE && branching == Branching::glossy_lobes) continue;
    const optics::LobeValue lobe_value = evaluate_lobe(surface.bsdf, lobe, sample.direction);
    shared += lobe_value.value *
              optics::mis_weight(pdf, lobe_value.pdf * (branching == Branching::one_lobe ? lobes.of[lobe] : 1));
    whole += lobe_value.value;
    if (lobe == LOBE_DIFFUSE) diffuse = lobe_value.value;
  }
  if (whole == vec3(0)) return;
  const Ray ray = ray_to(surface, sample);
  const Accumulator arriving =
      accumulator.times(sample.radiance * ((sample.target ? lighting.air.transmittance(ray) : 1) / pdf));
  // Glossy lobes see through glass by their own rays, which bend.
  casts_shadows ? arriving.add(ray, UnshadowedLight{shared, whole, diffuse}) : arriving.add(whole);
}

/// The share of an emitter's light that a scattered ray keeps.
float emission_weight(const Lighting& lighting, const PathState& state, std::uint32_t index, dvec3 point) {
  if (state.has_area_light && state.through_glass) return 0;
  if (state.pdf == 0) return 1;
  const Emitter& emitter = lighting.lights.sampled(index);
  if (!emitter.casts_shadows) return 0;
  const float pdf = emitter_pdf(lighting.world, emitter, state.receiver.position, point);
  return optics::mis_weight(state.pdf, pdf * lighting.lights.probability_of(index, state.receiver));
}

}  // namespace

vec3 punctual_response(const Vertex& vertex, vec3 to_light) {
  const auto& [surface, lobes, state] = vertex;
  if (surface.bsdf.is_lambertian) return evaluate_lobe(surface.bsdf, LOBE_DIFFUSE, to_light).value;
  vec3 response(0);
  for (Lobe lobe = 0; lobe < LOBE_COUNT; ++lobe) {
    if (lobes.of[lobe] == 0 || !shows_punctual_lights(surface.bsdf, lobe)) continue;
    // A smooth lobe's highlight is for the eye: it lights nothing, as the mirror image of a point would not.
    if (lobe == LOBE_TRANSMISSION ? state.has_punctual_light : !state.sharp && is_smooth(surface.bsdf, lobe)) continue;
    response += evaluate_lobe(surface.bsdf, lobe, to_light).value;
  }
  return response;
}

void add_punctual_light(const Lighting& lighting, const Vertex& vertex, const Emitter& light, Sampler& sampler,
                        const Accumulator& accumulator) {
  const vec2 on_disc = light.radius > 0 ? optics::sample_disc(sampler.square()) : vec2(0);
  const IncidentLight incident = incident_from(light, vertex.surface.position);
  if (incident.lux == vec3(0)) return;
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
  if (!lighting.sky.is_dark()) {
    add_sample(lighting, vertex, branching, lighting.sky.sample(receiver.normal, sampler.square()), 1, true,
               accumulators.far);
  }
  const auto add = [&](const Emitter& emitter, float probability) {
    if (emitter.is_punctual())
      return add_punctual_light(lighting, vertex, emitter, sampler, accumulators.near.times(1 / probability));
    const LightSample sample = sample_emitter(lighting.world, emitter, receiver.position, sampler.square());
    add_sample(lighting, vertex, branching, sample, probability, emitter.casts_shadows, accumulators.near);
  };
  lighting.lights.for_each_choice(
      receiver, [&] { return sampler.line(); }, add);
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
  } else if (!lighting.sky.is_dark() && !(state.has_area_light && state.through_glass)) {
    const float share =
        state.pdf > 0 ? optics::mis_weight(state.pdf, lighting.sky.pdf(state.receiver.normal, ray.direction)) : 1;
    emission.end = vec4(lighting.sky.radiance(ray.direction) * share, 1);
  }
  return emission;
}

vec3 surface_emission(const Lighting& lighting, const PathState& state, const Surface& surface, const Hit& hit) {
  if (surface.material->source->unlit) return state.diffused ? vec3(0) : surface.bsdf.base.base_color;
  if (surface.emission == vec3(0)) return vec3(0);
  return surface.emission * emission_weight(lighting, state, lighting.lights.index_of(hit.primitive), surface.position);
}

}  // namespace rushlight::trace
