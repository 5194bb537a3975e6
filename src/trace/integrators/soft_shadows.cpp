#include "trace/integrators/soft_shadows.hpp"

#include <bit>
#include <numeric>

#include "optics/projected_solid_angle.h"

namespace rushlight::trace {
namespace {

/// The share of a fan's light that arrives.
vec3 visibility_of(const World& world, const Fan& fan, const Ray& start) {
  // The quick look knows no masks.
  FanVerdict verdict = start.unseen_layers == 0
                           ? screen_fan(world.tree(), fan)
                           : FanVerdict{.weight = std::accumulate(fan.weights, fan.weights + fan.count, 0.0f),
                                        .unsure = (Fan::Rays{1} << fan.count) - 1};
  for (Fan::Rays left = verdict.unsure; left != 0; left &= left - 1) {
    const int index = std::countr_zero(left);
    if (fan.weights[index] == 0) continue;
    const vec3 direction(fan.directions[0][index], fan.directions[1][index], fan.directions[2][index]);
    verdict.seen += fan.weights[index] * transmittance_along(world, {fan.origin, direction, 0, fan.t_max[index],
                                                                     start.leaving, 0, start.unseen_layers})
                                             .light;
  }
  return verdict.weight > 0 ? verdict.seen * (1 / verdict.weight) : vec3(0);
}

vec3 visibility_of(const World& world, const Ray& start, FanPattern pattern, const FanShape& shape) {
  Fan fan;
  fan.origin = start.origin;
  spread_fan(shape, pattern, fan);
  return visibility_of(world, fan, start);
}

/// `make(u, weight)` gives the direction and `t_max` for a point of the unit square, and sets the weight.
template <class Make>
vec3 visibility_by(const World& world, const Ray& start, FanPattern pattern, const Make& make) {
  Fan fan{start.origin, pattern.count};
  for (int index = 0; index < pattern.count; ++index) {
    const vec4 way = make(optics::lattice_point(index, pattern.count, pattern.shift), fan.weights[index]);
    for (int axis = 0; axis < 3; ++axis) fan.directions[axis][index] = way[axis];
    fan.t_max[index] = way.w;
  }
  return visibility_of(world, fan, start);
}

}  // namespace

vec3 punctual_visibility(const World& world, const Surface& surface, const Emitter& light,
                         const IncidentLight& incident, FanPattern pattern) {
  if (!light.casts_shadows) return vec3(1);
  std::optional<Ray> ray = shadow_ray(world, surface, incident.direction);
  if (!ray) return vec3(0);
  ray->unseen_layers = light.unseen_layers;
  if (light.radius == 0) {
    aim_at(light, vec2(0), surface.geometric_normal, *ray);
    return transmittance_along(world, *ray).light;
  }
  const optics::ShadowDisc disc = shadow_disc(light, light.offset_from(ray->origin), surface.geometric_normal);
  const auto make = [disc](vec2 u, float& weight) {
    weight = 1;
    return shadow_disc_ray(disc, optics::sample_disc(u));
  };
  return visibility_by(world, *ray, pattern, make);
}

vec3 lamp_irradiance(const World& world, const Surface& surface, const Emitter& lamp, FanPattern pattern) {
  const vec3 offset = lamp.offset_from(surface.position);
  const vec3 radiance = area_light_radiance(lamp, offset);
  if (radiance == vec3(0) || !lamp.sees(surface)) return vec3(0);
  const vec3 unshadowed = radiance * projected_solid_angle(lamp, offset, surface.bsdf.normal);
  if (unshadowed == vec3(0) || !lamp.casts_shadows) return unshadowed;

  const vec3 normal = surface.bsdf.normal, horizon = surface.geometric_normal;
  Ray start = surface.ray_towards(horizon);
  start.unseen_layers = lamp.unseen_layers;
  const vec3 center = lamp.offset_from(start.origin);
  if (lamp.kind == optics::LIGHT_RECTANGLE) {
    return unshadowed *
           visibility_of(
               world, start, pattern,
               {FanShape::Kind::rectangle, {half_width_of(lamp), half_height_of(lamp), center}, normal, horizon});
  }
  const float distance = glm::length(center);
  if (distance <= lamp.radius) return unshadowed;
  const mat3 basis = optics::basis_around(center * (1 / distance));
  return unshadowed *
         visibility_of(world, start, pattern, {FanShape::Kind::sphere, basis, normal, horizon, distance, lamp.radius});
}

vec3 sky_irradiance(const World& world, const Surface& surface, const Sky& sky, FanPattern pattern) {
  const vec3 normal = surface.bsdf.normal, horizon = surface.geometric_normal;
  const Ray start = surface.ray_towards(horizon);
  const mat3 basis = optics::basis_around(normal);
  if (sky.is_uniform())
    return sky.irradiance(normal) * visibility_of(world, start, pattern, {FanShape::Kind::sky, basis, normal, horizon});
  // Half of the rays follow the cosine and half the map's brightness, joined by the balance heuristic.
  const auto make = [&](vec2 u, float& weight) {
    const vec2 half(u.x < 0.5f ? 2 * u.x : 2 * u.x - 1, u.y);
    LightSample sample = u.x < 0.5f ? sky.sample(normal, half) : LightSample{basis * optics::sample_cosine(half)};
    if (u.x >= 0.5f) sample = {sample.direction, sky.radiance(sample.direction), sky.pdf(normal, sample.direction)};
    const float cosine = glm::dot(sample.direction, normal);
    weight = cosine > 0 ? optics::sum_of(sample.radiance) * cosine / (sample.pdf + cosine / pi) : 0;
    return vec4(sample.direction - horizon * (2 * std::min(glm::dot(sample.direction, horizon), 0.0f)), infinity);
  };
  return sky.irradiance(normal) * visibility_by(world, start, pattern, make);
}

}  // namespace rushlight::trace
