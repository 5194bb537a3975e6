#include "trace/soft_shadows.hpp"

#include <bit>

namespace rushlight::trace {
namespace {

/// A fan, with how much of a light each of its rays stands for. A ray of no weight is not traced.
struct WeightedFan : Fan {
  /// `make(u)` gives the direction and `t_max` for a point of the unit square, and sets the weight.
  template <class Make>
  WeightedFan(const Ray& start, FanPattern pattern, const Make& make) : leaving(start.leaving) {
    origin = start.origin;
    count = pattern.count;
    // All of them, whatever the count, so that the compiler makes vectors of the loop.
    for (int index = 0; index < size; ++index) {
      const vec4 way =
          make(lattice_point(std::min(index, pattern.count - 1), pattern.count, pattern.shift), weights[index]);
      directions[0][index] = way.x;
      directions[1][index] = way.y;
      directions[2][index] = way.z;
      t_max[index] = way.w;
    }
  }

  vec3 visibility(const World& world) const {
    const FanVerdict verdict = screen_fan(world.tree(), *this);
    if ((verdict.blocked | verdict.unsure) == 0) return vec3(1);
    float total = 0, clear = 0;
    for (int index = 0; index < count; ++index) {
      total += weights[index];
      clear += (verdict.blocked | verdict.unsure) >> index & 1 ? 0 : weights[index];
    }
    vec3 seen(clear);
    for (Rays left = verdict.unsure; left != 0; left &= left - 1) {
      const int index = std::countr_zero(left);
      if (weights[index] == 0) continue;
      const vec3 direction(directions[0][index], directions[1][index], directions[2][index]);
      seen += weights[index] * passage_along(world, {origin, direction, 0, t_max[index], leaving}).light;
    }
    return total > 0 ? seen / total : vec3(0);
  }

  Primitive leaving;
  float weights[size];
};

/// Mirrors a direction that would go into the surface.
vec3 above(vec3 direction, vec3 normal) {
  return direction - normal * (2 * std::min(glm::dot(direction, normal), 0.0f));
}

/// The cosine, with a floor for the rays that stand in for the sliver of a lamp that is above the horizon.
float facing(vec3 direction, vec3 normal) {
  return std::max(glm::dot(direction, normal), 1e-6f);
}

}  // namespace

vec3 beam_visibility(const World& world, const Surface& surface, const Emitter& light, const Beam& beam,
                     FanPattern pattern) {
  if (!light.casts_shadows) return vec3(1);
  std::optional<Ray> ray = shadow_ray(world, surface, beam.direction);
  if (!ray) return vec3(0);
  if (light.radius == 0) {
    aim_at(light, beam, vec2(0), surface.geometric_normal, *ray);
    return passage_along(world, *ray).light;
  }
  const ShadowDisc disc(light, beam, ray->origin, surface.geometric_normal);
  const auto make = [disc](vec2 u, float& weight) {
    weight = 1;
    return disc.ray_to(sample_disc(u));
  };
  return WeightedFan(*ray, pattern, make).visibility(world);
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
    const auto make = [=, across = lamp.half_width, along = lamp.half_height](vec2 u, float& weight) {
      const vec3 way = center + across * (2 * u.x - 1) + along * (2 * u.y - 1);
      const float distance_squared = glm::dot(way, way), inverse = 1 / std::sqrt(distance_squared);
      const vec3 direction = way * inverse;
      weight = facing(direction, normal) * (inverse * inverse * inverse);
      return vec4(above(direction, horizon), distance_squared * inverse * short_of_light);
    };
    return unshadowed * WeightedFan(start, pattern, make).visibility(world);
  }
  const float distance = glm::length(center);
  if (distance <= lamp.radius) return unshadowed;
  const float sine_squared = optics::square(lamp.radius / distance), height = cone_height(sine_squared);
  const auto make = [=, basis = optics::basis_around(center / distance)](vec2 u, float& weight) {
    const vec3 local = sample_cone(u, height), direction = basis * local;
    const float half_chord = std::sqrt(std::max(sine_squared - local.x * local.x - local.y * local.y, 0.0f));
    weight = facing(direction, normal);
    return vec4(above(direction, horizon), (local.z - half_chord) * distance * short_of_light);
  };
  return unshadowed * WeightedFan(start, pattern, make).visibility(world);
}

vec3 sky_irradiance(const World& world, const Surface& surface, const Sky& sky, FanPattern pattern) {
  const vec3 normal = surface.normal, horizon = surface.geometric_normal;
  const Ray start = surface.ray_towards(horizon);
  const mat3 basis = optics::basis_around(normal);
  if (sky.is_uniform()) {
    const auto make = [=](vec2 u, float& weight) {
      weight = 1;
      return vec4(above(basis * sample_cosine(u), horizon), infinity);
    };
    return sky.irradiance(normal) * WeightedFan(start, pattern, make).visibility(world);
  }
  // Half of the rays follow the cosine and half the map's brightness, joined by the balance heuristic.
  const auto make = [&](vec2 u, float& weight) {
    const vec2 half(u.x < 0.5f ? 2 * u.x : 2 * u.x - 1, u.y);
    LightSample sample = u.x < 0.5f ? sky.sample(normal, half) : LightSample{basis * sample_cosine(half)};
    if (u.x >= 0.5f) sample = {sample.direction, sky.radiance(sample.direction), sky.density(normal, sample.direction)};
    const float cosine = glm::dot(sample.direction, normal);
    weight = cosine > 0
                 ? (sample.radiance.r + sample.radiance.g + sample.radiance.b) * cosine / (sample.density + cosine / pi)
                 : 0;
    return vec4(above(sample.direction, horizon), infinity);
  };
  return sky.irradiance(normal) * WeightedFan(start, pattern, make).visibility(world);
}

}  // namespace rushlight::trace
