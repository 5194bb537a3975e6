#include "trace/direct_light.hpp"

namespace rushlight::trace {
namespace {

/// `chance` is that of having picked the light.
vec3 scatter_sample(const World& world, const Vertex& vertex, Branching branching, const LightSample& sample,
                    float chance, bool casts_shadows) {
  const auto& [surface, bsdf, trail] = vertex;
  const float density = sample.density * chance;
  if (!(density > 0) || sample.radiance == vec3(0)) return vec3(0);
  const bool behind = glm::dot(sample.direction, surface.geometric_normal) < 0;
  if (behind && trail.has_area_light) return vec3(0);

  vec3 shared(0), whole(0), diffuse(0);
  for (const Lobe lobe : all_lobes) {
    if (bsdf.chance(lobe) == 0 || bsdf.is_smooth(lobe) || behind != (lobe == Lobe::transmission)) continue;
    if (lobe == Lobe::diffuse && branching == Branching::glossy_lobes) continue;
    const Bsdf::Value value = bsdf.evaluate(lobe, sample.direction);
    shared +=
        value.light * mis_weight(density, value.density * (branching == Branching::one_lobe ? bsdf.chance(lobe) : 1));
    whole += value.light;
    if (lobe == Lobe::diffuse) diffuse = value.light;
  }
  if (whole == vec3(0)) return whole;
  if (!casts_shadows) return whole * sample.radiance / density;
  // Glossy lobes see through glass by their own rays, which bend.
  const Passage passage = passage_to(world, surface, sample);
  const vec3 unshared = glm::max(passage.light - passage.open, 0.0f) * (passage.through_glass ? diffuse : whole);
  return (shared * passage.open + unshared) * sample.radiance / density;
}

/// The share of an emitter's light that a scattered ray keeps.
float share_of(const Lighting& lighting, const Trail& trail, std::uint32_t index, dvec3 point) {
  if (trail.has_area_light && trail.through_glass) return 0;
  if (trail.density == 0) return 1;
  const Emitter& emitter = lighting.lights.sampled(index);
  if (!emitter.casts_shadows) return 0;
  const float density = emitter_density(lighting.world, emitter, trail.receiver.position, point);
  return mis_weight(trail.density, density * lighting.lights.chance_of(index, trail.receiver));
}

}  // namespace

vec3 punctual_response(const Vertex& vertex, vec3 to_light) {
  const auto& [surface, bsdf, trail] = vertex;
  vec3 response(0);
  for (const Lobe lobe : all_lobes) {
    if (bsdf.chance(lobe) == 0) continue;
    // A smooth lobe's highlight is for the eye: it lights nothing, as the mirror image of a point would not.
    const bool smooth = bsdf.is_smooth(lobe);
    if (lobe == Lobe::transmission ? smooth || trail.has_punctual_light : smooth && !trail.sharp) continue;
    response += bsdf.evaluate(lobe, to_light).light;
  }
  return response;
}

vec3 punctual_light(const Lighting& lighting, const Vertex& vertex, const Emitter& light, Sampler& sampler) {
  const vec2 on_disc = light.radius > 0 ? sample_disc(sampler.square()) : vec2(0);
  const Beam beam = beam_from(light, vertex.surface.position);
  if (beam.lux == vec3(0)) return beam.lux;
  const vec3 unshadowed = beam.lux * punctual_response(vertex, beam.direction);
  if (unshadowed == vec3(0) || !light.casts_shadows) return unshadowed;
  std::optional<Ray> ray = shadow_ray(lighting.world, vertex.surface, beam.direction);
  if (!ray) return vec3(0);
  const vec4 way = ShadowDisc(light, beam, ray->origin, vertex.surface.geometric_normal).ray_to(on_disc);
  ray->direction = way;
  ray->t_max = way.w;
  return unshadowed * passage_along(lighting.world, *ray).light;
}

Passage passage_to(const World& world, const Surface& surface, const LightSample& sample) {
  Ray ray = surface.ray_towards(sample.direction);
  if (sample.target) {
    ray.direction = *sample.target - ray.origin;
    ray.t_max = 1;
  }
  return passage_along(world, ray);
}

vec3 sampled_light(const Lighting& lighting, const Vertex& vertex, Branching branching, Sampler& sampler) {
  const Receiver receiver = receiver_at(vertex.surface);
  vec3 light(0);
  if (!lighting.sky.is_dark()) {
    light += scatter_sample(lighting.world, vertex, branching, lighting.sky.sample(receiver.normal, sampler.square()),
                            1, true);
  }
  lighting.lights.for_each_choice(
      receiver, [&] { return sampler.line(); },
      [&](const Emitter& emitter, float chance) {
        if (emitter.is_punctual()) {
          light += punctual_light(lighting, vertex, emitter, sampler) / chance;
        } else {
          const LightSample sample = sample_emitter(lighting.world, emitter, receiver.position, sampler.square());
          light += scatter_sample(lighting.world, vertex, branching, sample, chance, emitter.casts_shadows);
        }
      });
  return light;
}

Glimpse light_along(const Lighting& lighting, const Trail& trail, Ray ray, const Hit& hit) {
  ray.t_max = hit.t;
  Glimpse glimpse;
  float nearest = infinity;
  lighting.lights.for_each_lamp_along(ray, [&](std::uint32_t index, float t) {
    const Emitter& lamp = lighting.lights.sampled(index);
    if (!trail.from_camera) {
      const float share = share_of(lighting, trail, index, ray.origin + dvec3(ray.direction * t));
      glimpse.light += vec4(lamp_radiance(lamp, trail.receiver.position) * share, 0);
    } else if (t < nearest) {
      nearest = t;
      glimpse = {vec4(lamp.strength, 1), true};
    }
  });
  if (hit || glimpse.ends) return glimpse;
  if (trail.from_camera && lighting.backdrop) return {*lighting.backdrop, true};

  vec3 sky(0);
  if (!lighting.sky.is_dark() && !(trail.has_area_light && trail.through_glass)) {
    sky = lighting.sky.radiance(ray.direction);
    if (trail.density > 0) sky *= mis_weight(trail.density, lighting.sky.density(trail.receiver.normal, ray.direction));
  }
  return {glimpse.light + vec4(sky, 1), true};
}

vec3 own_light(const Lighting& lighting, const Trail& trail, const Surface& surface, const Hit& hit) {
  if (surface.finish->material->unlit) return trail.diffused ? vec3(0) : surface.reflectance.base_color;
  if (surface.emission == vec3(0)) return vec3(0);
  return surface.emission * share_of(lighting, trail, lighting.lights.index_of(hit.primitive), surface.position);
}

}  // namespace rushlight::trace
