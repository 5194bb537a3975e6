#include "trace/lights/emitter.hpp"

#include "bvh/sphere.hpp"
#include "optics/lights.h"

namespace rushlight::trace {
namespace {

using glm::cross, glm::dot;
using Kind = Emitter::Kind;

/// A direction in floats misses its target by up to this share of the way there.
constexpr float aim_rounding = 16 * rounding;
/// A wider sun's disc would be infinite.
constexpr float widest_sun = 1.5f;

/// A direction in which the unit sphere lies. From inside it, that is any.
struct SphereCone {
  explicit SphereCone(dvec3 from) {
    const double distance_squared = dot(from, from);
    if (distance_squared <= 1) return;
    axis = from * (-1 / std::sqrt(distance_squared));
    height = cone_height(static_cast<float>(1 / distance_squared));
  }
  float density() const { return 1 / (2 * pi * height); }

  vec3 axis{0, 0, 1};
  float height = 2;
};

/// Where a ray that is aimed at the unit sphere first meets it. One that rounding made miss counts as grazing it.
double reach_sphere(dvec3 origin, dvec3 direction) {
  const std::optional<dvec2> crossings = cross_unit_sphere(origin, direction);
  if (!crossings) return -dot(origin, direction) / dot(direction, direction);
  return crossings->x > 0 ? crossings->x : crossings->y;
}

/// By solid angle, of a point picked evenly on a flat shape whose normal's length is its area.
float flat_density(dvec3 way, dvec3 area_normal) {
  const double distance_squared = dot(way, way), facing = std::abs(dot(way, area_normal));
  const double density = distance_squared * std::sqrt(distance_squared) / facing;
  return density < 1e30 ? static_cast<float>(density) : 0;
}

dvec3 area_normal_of(const std::array<dvec3, 3>& corners) {
  return cross(corners[1] - corners[0], corners[2] - corners[0]) / 2.0;
}

const Instance& instance_of(const World& world, const Emitter& ellipsoid) {
  return world.tree().instances[world.geometry().body(ellipsoid.primitive.object).instance];
}

/// Finishes a sample of a glowing object, which `ray` reaches at `hit`.
LightSample sample_at(const World& world, const Emitter& emitter, const Ray& ray, const Hit& hit) {
  const Surface surface = surface_at(world, ray, hit);
  const bool cut_out = surface.material->source->alpha_mode == AlphaMode::mask && coverage_at(world, ray, hit) == 0;
  if (surface.emission == vec3(0) || cut_out) return {};
  const float margin = surface.clearance + aim_rounding * hit.t;
  return {-surface.to_eye, surface.emission * surface.alpha, emitter_pdf(world, emitter, ray.origin, surface.position),
          surface.position + dvec3(surface.geometric_normal * margin)};
}

float sphere_projected_solid_angle(float cosine, float sine_squared) {
  // Snyder 1996, "Area Light Sources for Real-Time Graphics", for a sphere that the horizon cuts.
  if (cosine * cosine >= sine_squared) return pi * sine_squared * std::max(cosine, 0.0f);
  const float sine = std::sqrt(1 - cosine * cosine);
  const float x = std::sqrt(1 / sine_squared - 1), y = glm::clamp(-x * cosine / sine, -1.0f, 1.0f);
  const float root = sine * std::sqrt(1 - y * y);
  return std::max((cosine * std::acos(y) - x * root) * sine_squared + std::atan2(root, x), 0.0f);
}

/// The sine and the cosine may be scaled alike.
float angle_over_sine(float sine_squared, float cosine) {
  // Below this, six terms of the arctangent's series are good to a millionth.
  constexpr float small_tangent = 0.38f;
  if (cosine > 0 && sine_squared < optics::square(small_tangent * cosine)) {
    const float inverse = 1 / cosine, x = sine_squared * inverse * inverse;
    return inverse * (1 - x * (1 / 3.0f - x * (1 / 5.0f - x * (1 / 7.0f - x * (1 / 9.0f - x * (1 / 11.0f))))));
  }
  const float sine = std::sqrt(sine_squared);
  return sine > 0 ? std::atan2(sine, cosine) / sine : 0;
}

/// Lambert's sum over the edges of a rectangle, clipped to the horizon.
float rectangle_projected_solid_angle(vec3 center, vec3 across, vec3 along, vec3 normal) {
  const vec3 corners[4] = {center - across - along, center + across - along, center + across + along,
                           center - across + along};
  vec3 outline[8];
  int count = 0;
  for (int corner = 0; corner < 4; ++corner) {
    const vec3 from = corners[corner], to = corners[(corner + 1) % 4];
    const float from_height = dot(from, normal), to_height = dot(to, normal);
    if (from_height > 0) outline[count++] = from;
    if ((from_height > 0) != (to_height > 0))
      outline[count++] = from + (to - from) * (from_height / (from_height - to_height));
  }
  float sum = 0;
  for (int corner = 0; corner < count; ++corner) {
    const vec3 from = outline[corner], to = outline[corner + 1 == count ? 0 : corner + 1];
    const vec3 plane = cross(from, to - from);
    sum += angle_over_sine(dot(plane, plane), dot(from, to)) * dot(plane, normal);
  }
  return std::abs(sum) / 2;
}

}  // namespace

Emitter make_emitter(const WorldLight& light, float scale) {
  constexpr Kind kinds[] = {Kind::point, Kind::point, Kind::sun, Kind::sphere, Kind::rectangle};
  Emitter emitter{.kind = kinds[static_cast<int>(light.kind)],
                  .casts_shadows = light.cast_shadows,
                  .position = light.position,
                  .strength = light.strength * scale,
                  .direction = light.direction,
                  .half_width = cross(light.direction, light.up) * (light.size.x / 2),
                  .half_height = light.up * (light.size.y / 2),
                  .radius = light.radius,
                  .inverse_range_squared = std::min(1 / (light.range * light.range), 1e30f),
                  .pattern = light.pattern.get(),
                  .up = light.up,
                  .pattern_scale = light.pattern_scale,
                  .id = light.id};
  if (light.kind == LightKind::directional) emitter.radius = std::tan(std::min(light.radius, widest_sun));
  if (light.kind == LightKind::spot) {
    emitter.cos_outer = std::max(std::cos(light.outer_angle), 0.0f);
    emitter.cone_scale = optics::cone_scale(std::cos(light.inner_angle), emitter.cos_outer);
  }
  return emitter;
}

Beam beam_from(const Emitter& emitter, dvec3 point) {
  if (emitter.kind == Kind::sun) return {-emitter.direction, 1, emitter.strength};
  const vec3 way = emitter.position - point;
  const float distance_squared = dot(way, way);
  const float falloff = optics::distance_falloff(distance_squared, emitter.inverse_range_squared);
  if (!(falloff > 0 && distance_squared > 0)) return {.lux = vec3(0)};
  const float distance = std::sqrt(distance_squared);
  const vec3 direction = way * (1 / distance);
  const float cone = optics::cone_falloff(-dot(direction, emitter.direction), emitter.cos_outer, emitter.cone_scale);
  vec3 lux = emitter.strength * (falloff * cone);
  if (emitter.pattern && cone > 0) {
    lux *= emitter.pattern->at(optics::pattern_uv(-direction, emitter.direction, emitter.up, emitter.pattern_scale));
  }
  return {direction, distance, lux};
}

ShadowDisc::ShadowDisc(const Emitter& emitter, const Beam& beam, dvec3 origin, vec3 normal) : axis_(beam.direction) {
  float radius = emitter.radius;
  if (emitter.kind == Kind::sun) {
    beyond_ = infinity;
  } else {
    const vec3 way = emitter.position - origin;
    const float distance = std::max(glm::length(way), 1e-30f);
    axis_ = way * (1 / distance);
    radius = std::min(radius / distance, 1.0f);
    radius_squared_ = radius * radius;
    reach_ = radius < 1 ? distance * short_of_light : 0;
  }
  const mat3 basis = radius > 0 ? optics::basis_around(axis_) : mat3(0);
  across_[0] = basis[0] * radius;
  across_[1] = basis[1] * radius;
  horizon_ = dot(axis_, normal) > 0 ? normal : vec3(0);
}

[[gnu::noinline]] LightSample sample_emitter(const World& world, const Emitter& emitter, dvec3 from, vec2 u) {
  if (emitter.kind == Kind::rectangle) {
    const dvec3 point =
        emitter.position + dvec3(emitter.half_width * (2 * u.x - 1) + emitter.half_height * (2 * u.y - 1));
    const vec3 way = point - from;
    if (dot(way, emitter.direction) >= 0) return {};
    const float distance = glm::length(way);
    return {way / distance, lamp_radiance(emitter, from), emitter_pdf(world, emitter, from, point),
            point + dvec3(emitter.direction * (aim_rounding * distance))};
  }
  if (emitter.kind == Kind::sphere) {
    const dvec3 local = (from - emitter.position) / double{emitter.radius};
    const SphereCone cone(local);
    const vec3 direction = optics::basis_around(cone.axis) * sample_cone(u, cone.height);
    const double distance = reach_sphere(local, direction) * emitter.radius * (1 - aim_rounding);
    return {direction, lamp_radiance(emitter, from), cone.density(), from + dvec3(direction) * distance};
  }
  if (emitter.kind == Kind::triangle) {
    const std::array<dvec3, 3> corners = corners_of(world, emitter.primitive);
    const dvec2 weights = sample_triangle(u);
    const dvec3 way = corners[0] + (corners[1] - corners[0]) * weights.x + (corners[2] - corners[0]) * weights.y - from;
    const double distance = glm::length(way);
    if (distance == 0) return {};
    return sample_at(world, emitter, {from, way / distance},
                     {static_cast<float>(distance), emitter.primitive, weights});
  }
  const Instance& instance = instance_of(world, emitter);
  const dvec3 local = instance.to_local * (from - instance.origin);
  const SphereCone cone(local);
  const dvec3 local_direction = optics::basis_around(cone.axis) * sample_cone(u, cone.height);
  const dvec3 direction =
      glm::normalize(world.geometry().body(emitter.primitive.object).world.linear * local_direction);
  const auto distance = static_cast<float>(reach_sphere(local, instance.to_local * direction));
  return sample_at(world, emitter, {from, direction}, {distance, emitter.primitive});
}

float emitter_pdf(const World& world, const Emitter& emitter, dvec3 from, dvec3 point) {
  if (emitter.kind == Kind::rectangle)
    return flat_density(point - from, cross(emitter.half_width, emitter.half_height) * 4.0f);
  if (emitter.kind == Kind::triangle)
    return flat_density(point - from, area_normal_of(corners_of(world, emitter.primitive)));
  if (emitter.kind == Kind::sphere) return SphereCone((from - emitter.position) / double{emitter.radius}).density();
  // A linear map takes solid angle round a unit direction d to |det| / |map * d|³ times as much.
  const Instance& instance = instance_of(world, emitter);
  const double length = glm::length(instance.to_local * glm::normalize(point - from));
  const double jacobian = std::abs(glm::determinant(instance.to_local)) / (length * length * length);
  return SphereCone(instance.to_local * (from - instance.origin)).density() * static_cast<float>(jacobian);
}

std::optional<float> intersect_lamp(const Emitter& lamp, const Ray& ray) {
  double t = 0;
  if (lamp.kind == Kind::sphere) {
    const double scale = 1 / double{lamp.radius};
    const auto crossings = cross_unit_sphere((ray.origin - lamp.position) * scale, dvec3(ray.direction) * scale);
    if (!crossings) return std::nullopt;
    t = crossings->x > 0 ? crossings->x : crossings->y;
  } else {
    const dvec3 from_center = ray.origin - lamp.position;
    const double approach = -dot(ray.direction, lamp.direction);
    if (approach <= 0) return std::nullopt;
    t = dot(from_center, dvec3(lamp.direction)) / approach;
    const vec3 point = from_center + dvec3(ray.direction) * t;
    if (!(std::abs(dot(point, lamp.half_width)) <= dot(lamp.half_width, lamp.half_width) &&
          std::abs(dot(point, lamp.half_height)) <= dot(lamp.half_height, lamp.half_height))) {
      return std::nullopt;
    }
  }
  // A lamp that lies in a surface is in front of it.
  const auto shown = static_cast<float>(t * (1 - aim_rounding));
  return shown > ray.t_min && shown <= ray.t_max ? std::optional(shown) : std::nullopt;
}

vec3 lamp_radiance(const Emitter& lamp, dvec3 from) {
  const vec3 way = lamp.position - from;
  return lamp.strength * optics::range_window(dot(way, way), lamp.inverse_range_squared);
}

float projected_solid_angle(const Emitter& lamp, dvec3 from, vec3 normal) {
  const vec3 way = lamp.position - from;
  const float scale = 1 / std::max(glm::length(way), 1e-18f);
  if (lamp.kind == Kind::sphere) {
    const float sine = lamp.radius * scale;
    return sine >= 1 ? pi : sphere_projected_solid_angle(dot(way, normal) * scale, sine * sine);
  }
  if (dot(way, lamp.direction) >= 0) return 0;
  return rectangle_projected_solid_angle(way * scale, lamp.half_width * scale, lamp.half_height * scale, normal);
}

}  // namespace rushlight::trace
