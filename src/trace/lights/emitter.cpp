#include "trace/lights/emitter.hpp"

#include "bvh/sphere.hpp"
#include "view/light_source.hpp"

namespace rushlight::trace {
namespace {

using glm::cross, glm::dot;

/// A direction in floats misses its target by up to this share of the way there.
constexpr float aim_rounding = 16 * rounding;

/// Where a ray that is aimed at the unit sphere first meets it. One that rounding made miss counts as grazing it.
double reach_sphere(dvec3 origin, dvec3 direction) {
  const std::optional<dvec2> crossings = cross_unit_sphere(origin, direction);
  if (!crossings) return -dot(origin, direction) / dot(direction, direction);
  return crossings->x > 0 ? crossings->x : crossings->y;
}

dvec3 area_normal_of(const std::array<dvec3, 3>& corners) {
  return cross(corners[1] - corners[0], corners[2] - corners[0]) / 2.0;
}

const Instance& instance_of(const World& world, const Emitter& ellipsoid) {
  return world.tree().instances[world.geometry().body(ellipsoid.primitive.object).instance];
}

/// Finishes a sample of a glowing object, which `ray` reaches at `hit`.
[[gnu::noinline]] LightSample sample_at(const World& world, const Emitter& emitter, const Ray& ray, const Hit& hit) {
  const Surface surface = surface_at(world, ray, hit);
  const bool cut_out = surface.material->source->alpha_mode == AlphaMode::mask && coverage_at(world, ray, hit) == 0;
  if (surface.emission == vec3(0) || cut_out) return {};
  const float margin = surface.clearance + aim_rounding * hit.t;
  return {-surface.bsdf.to_eye, surface.emission * surface.alpha,
          emitter_pdf(world, emitter, ray.origin, surface.position),
          surface.position + dvec3(surface.geometric_normal * margin)};
}

LightSample sample_glowing_triangle(const World& world, const Emitter& emitter, dvec3 from, vec2 u) {
  const vec2 weights = optics::sample_triangle(u);
  const TrianglePoint point = point_on(world, emitter.primitive, weights);
  const dvec3 way = point.position - from;
  const double distance = glm::length(way);
  if (distance == 0) return {};
  const vec3 direction = way * (1 / distance);
  const PreparedMaterial& material = *world.appearance(emitter.primitive.object).material;
  if (!material.is_plain || material.source->alpha_mode != AlphaMode::opaque)
    return sample_at(world, emitter, {from, direction}, {static_cast<float>(distance), emitter.primitive, weights});

  // It glows alike all over, so its surface need not be made.
  const double facing = -dot(point.area_normal, way);
  if (facing == 0 || (facing < 0 && !material.source->double_sided)) return {};
  const double margin = std::copysign(point.clearance + aim_rounding * distance, facing);
  const double pdf = distance * distance * distance / std::abs(facing);
  return {direction, material.factors.emission, pdf < optics::MAX_PDF ? static_cast<float>(pdf) : 0,
          point.position + point.area_normal * (margin / glm::length(point.area_normal))};
}

/// The end is found in doubles, so that a shadow ray stops short of a surface that lies in the light's own.
LightSample sample_lamp(const Emitter& lamp, dvec3 from, vec2 u) {
  const vec3 offset = lamp.offset_from(from);
  const optics::AreaLightSample sample = sample_area_light(lamp, offset, u);
  if (sample.pdf == 0) return {};
  dvec3 target;
  if (lamp.kind == optics::LIGHT_SPHERE) {
    const double reach = reach_sphere((from - lamp.position) / double{lamp.radius}, sample.direction) * lamp.radius;
    target = from + dvec3(sample.direction) * (reach * (1 - aim_rounding));
  } else {
    target =
        lamp.position + dvec3(point_on_rectangle(lamp, u)) + dvec3(lamp.direction * (aim_rounding * sample.distance));
  }
  return {sample.direction, area_light_radiance(lamp, offset), sample.pdf, target};
}

}  // namespace

Emitter make_emitter(const WorldLight& light, float scale) {
  Emitter emitter{to_light_source(light), light.position, light.pattern.get()};
  emitter.strength *= scale;
  return emitter;
}

Emitter make_emitter(std::uint32_t kind, Primitive primitive) {
  return {{.kind = kind, .casts_shadows = 1}, dvec3(0), nullptr, primitive};
}

IncidentLight incident_from(const Emitter& light, dvec3 point) {
  IncidentLight incident = incident_light(light, light.offset_from(point));
  if (light.pattern && incident.lux != vec3(0))
    incident.lux *= light.pattern->at(pattern_uv(light, -incident.direction));
  return incident;
}

[[gnu::flatten, gnu::noinline]] LightSample sample_emitter(const World& world, const Emitter& emitter, dvec3 from,
                                                           vec2 u) {
  if (!emitter.is_glowing_object()) return sample_lamp(emitter, from, u);
  if (emitter.kind == LIGHT_TRIANGLE) return sample_glowing_triangle(world, emitter, from, u);
  const Instance& instance = instance_of(world, emitter);
  const dvec3 local = instance.to_local * (from - instance.origin);
  const dvec3 local_direction = sample_sphere_cone(optics::sphere_cone(-local, 1), u);
  const dvec3 direction =
      glm::normalize(world.geometry().body(emitter.primitive.object).world.linear * local_direction);
  const auto distance = static_cast<float>(reach_sphere(local, instance.to_local * direction));
  return sample_at(world, emitter, {from, direction}, {distance, emitter.primitive});
}

float emitter_pdf(const World& world, const Emitter& emitter, dvec3 from, dvec3 point) {
  if (!emitter.is_glowing_object()) return area_light_pdf(emitter, emitter.offset_from(from), point - from);
  if (emitter.kind == LIGHT_TRIANGLE)
    return optics::flat_shape_pdf(point - from, area_normal_of(corners_of(world, emitter.primitive)));
  // A linear map takes solid angle round a unit direction d to |det| / |map * d|³ times as much.
  const Instance& instance = instance_of(world, emitter);
  const double length = glm::length(instance.to_local * glm::normalize(point - from));
  const double jacobian = std::abs(glm::determinant(instance.to_local)) / (length * length * length);
  const optics::SphereCone cone = optics::sphere_cone(instance.to_local * (instance.origin - from), 1);
  return optics::cone_pdf(cone.height) * static_cast<float>(jacobian);
}

std::optional<float> intersect_lamp(const Emitter& lamp, const Ray& ray) {
  const vec2 crossings = intersect_area_light(lamp, lamp.offset_from(ray.origin), ray.direction);
  // A lamp that lies in a surface is in front of it.
  const float t = (crossings.x > 0 ? crossings.x : crossings.y) * (1 - aim_rounding);
  return t > ray.t_min && t <= ray.t_max && t < infinity ? std::optional(t) : std::nullopt;
}

}  // namespace rushlight::trace
