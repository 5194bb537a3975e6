#include "trace/integrators/soft_shadows.hpp"

#include <bit>

namespace rushlight::trace {
namespace {

/// The share of a fan's light that arrives.
vec3 visibility_of(const World& world, const Fan& fan, Primitive leaving) {
  FanVerdict verdict = screen_fan(world.tree(), fan);
  for (Fan::Rays left = verdict.unsure; left != 0; left &= left - 1) {
    const int index = std::countr_zero(left);
    if (fan.weights[index] == 0) continue;
    const vec3 direction(fan.directions[0][index], fan.directions[1][index], fan.directions[2][index]);
    verdict.seen +=
        fan.weights[index] * transmittance_along(world, {fan.origin, direction, 0, fan.t_max[index], leaving}).light;
  }
  return verdict.weight > 0 ? verdict.seen * (1 / verdict.weight) : vec3(0);
}

vec3 visibility_of(const World& world, const Ray& start, FanPattern pattern, const FanShape& shape) {
  Fan fan;
  fan.origin = start.origin;
  spread_fan(shape, pattern, fan);
  return visibility_of(world, fan, start.leaving);
}

/// `make(u, weight)` gives the direction and `t_max` for a point of the unit square, and sets the weight.
template <class Make>
vec3 visibility_by(const World& world, const Ray& start, FanPattern pattern, const Make& make) {
  Fan fan{start.origin, pattern.count};
  for (int index = 0; index < pattern.count; ++index) {
    const vec4 way = make(lattice_point(index, pattern.count, pattern.shift), fan.weights[index]);
    for (int axis = 0; axis < 3; ++axis) fan.directions[axis][index] = way[axis];
    fan.t_max[index] = way.w;
  }
  return visibility_of(world, fan, start.leaving);
}

}  // namespace

vec3 punctual_visibility(const World& world, const Surface& surface, const Emitter& light, const Beam& beam,
                         FanPattern pattern) {
  if (!light.casts_shadows) return vec3(1);
  std::optional<Ray> ray = shadow_ray(world, surface, beam.direction);
  if (!ray) return vec3(0);
  if (light.radius == 0) {
    aim_at(light, beam, vec2(0), surface.geometric_normal, *ray);
    return transmittance_along(world, *ray).light;
  }
  const ShadowDisc disc(light, beam, ray->origin, surface.geometric_normal);
  const auto make = [disc](vec2 u, float& weight) {
    weight = 1;
    return disc.ray_to(sample_disc(u));
  };
  return visibility_by(world, *ray, pattern, make);
}

vec3 lamp_irradiance(const World& world, const Surface& surface, const Emitter& lamp, FanPattern pattern) {
  const vec3 radiance = lamp_radiance(lamp, surface.position);
  if (radiance == vec3(0)) return radiance;
  const vec3 unshadowed = radiance * projected_solid_angle(lamp, surface.position, surface.normal);
  if (unshadowed == vec3(0) || !lamp.casts_shadows) return unshadowed;

  const vec3 normal = surface.normal, horizon = surface.geometric_normal;
  const Ray start = surface.ray_towards(horizon);
  const vec3 center = lamp.position - start.origin;
  if (lamp.kind == Emitter::Kind::rectangle) {
    return unshadowed *
           visibility_of(world, start, pattern,
                         {FanShape::Kind::rectangle, {lamp.half_width, lamp.half_height, center}, normal, horizon});
  }
  const float distance = glm::length(center);
  if (distance <= lamp.radius) return unshadowed;
  const mat3 basis = optics::basis_around(center * (1 / distance));
  return unshadowed *
         visibility_of(world, start, pattern, {FanShape::Kind::sphere, basis, normal, horizon, distance, lamp.radius});
}

vec3 sky_irradiance(const World& world, const Surface& surface, const Sky& sky, FanPattern pattern) {
  const vec3 normal = surface.normal, horizon = surface.geometric_normal;
  const Ray start = surface.ray_towards(horizon);
  const mat3 basis = optics::basis_around(normal);
  if (sky.is_uniform())
    return sky.irradiance(normal) * visibility_of(world, start, pattern, {FanShape::Kind::sky, basis, normal, horizon});
  // Half of the rays follow the cosine and half the map's brightness, joined by the balance heuristic.
  const auto make = [&](vec2 u, float& weight) {
    const vec2 half(u.x < 0.5f ? 2 * u.x : 2 * u.x - 1, u.y);
    LightSample sample = u.x < 0.5f ? sky.sample(normal, half) : LightSample{basis * sample_cosine(half)};
    if (u.x >= 0.5f) sample = {sample.direction, sky.radiance(sample.direction), sky.density(normal, sample.direction)};
    const float cosine = glm::dot(sample.direction, normal);
    weight = cosine > 0
                 ? (sample.radiance.r + sample.radiance.g + sample.radiance.b) * cosine / (sample.density + cosine / pi)
                 : 0;
    return vec4(sample.direction - horizon * (2 * std::min(glm::dot(sample.direction, horizon), 0.0f)), infinity);
  };
  return sky.irradiance(normal) * visibility_by(world, start, pattern, make);
}

}  // namespace rushlight::trace
