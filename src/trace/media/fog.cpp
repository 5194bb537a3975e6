#include "trace/media/fog.hpp"

#include <algorithm>

#include "bvh/sphere.hpp"
#include "core/per_thread.hpp"
#include "optics/soft_fog.h"

namespace rushlight::trace {
namespace {

/// Each halves the interval that holds a point, so that these leave it as exact as the sample that chose it.
constexpr int bisections = 30;

/// The mean of `value(droplets)` at a point, by their densities.
template <class Value>
auto mean_at(const FogLine& line, double metres, const Value& value) {
  decltype(value(Medium{})) sum(0);
  const double total = line.density_at(metres);
  for (const FogSegment& segment : line.segments) {
    if (const double density = segment.density_at(metres); density > 0) {
      sum += value(*segment.medium) * static_cast<float>(density / total);
    }
  }
  return sum;
}

optics::SoftShape soft_shape_of(const WorldFog& fog) {
  return {{fog.soft_faces.data()},
          0,
          static_cast<std::uint32_t>(fog.soft_faces.size()),
          static_cast<std::uint32_t>(fog.round),
          fog.softness};
}

}  // namespace

double FogSegment::density_at(double metres) const {
  const double full = density_in(*this, metres);
  if (!soft || full == 0) return full;
  return full * soft_share_at(soft_shape_of(*soft), from + way * static_cast<float>(metres - start));
}

double FogSegment::depth_before(double metres) const {
  const double full = optical_depth_in(*this, metres);
  if (!soft || full == 0) return full;
  return full * mean_soft_share(soft_shape_of(*soft), from, way * static_cast<float>(std::min(metres, end) - start));
}

double FogLine::density_at(double metres) const {
  double sum = 0;
  for (const FogSegment& segment : segments) sum += segment.density_at(metres);
  return sum;
}

double FogLine::depth_before(double metres) const {
  double sum = 0;
  for (const FogSegment& segment : segments) sum += segment.depth_before(metres);
  return sum;
}

double FogLine::distance_at_depth(double wanted_depth) const {
  if (segments.size() == 1 && segments[0].falloff == 0 && !segments[0].soft)
    return std::min(start + wanted_depth / segments[0].peak, end);
  double low = start, high = end;
  for (int step = 0; step < bisections; ++step) {
    const double middle = (low + high) / 2;
    (depth_before(middle) <= wanted_depth ? low : high) = middle;
  }
  return high;
}

vec3 FogLine::scattering(double metres, vec3 to_light) const {
  const float cosine = glm::dot(to_light, vec3(direction));
  return mean_at(*this, metres, [&](const Medium& medium) {
    return medium.albedo * optics::henyey_greenstein(cosine, medium.anisotropy);
  });
}

float FogLine::direction_pdf(double metres, vec3 to_light) const {
  const float cosine = glm::dot(to_light, vec3(direction));
  return mean_at(*this, metres,
                 [&](const Medium& medium) { return optics::henyey_greenstein(cosine, medium.anisotropy); });
}

vec3 FogLine::sample_direction(double metres, vec2 u) const {
  float anisotropy = 0;
  double left = u.x * density_at(metres);
  for (const FogSegment& segment : segments) {
    const double density = segment.density_at(metres);
    if (density == 0 || left < 0) continue;
    anisotropy = segment.medium->anisotropy;
    u.x = std::min(static_cast<float>(left / density), optics::ONE_MINUS_EPSILON);
    left -= density;
  }
  return optics::basis_around(direction) * optics::sample_henyey_greenstein(u, anisotropy);
}

Atmosphere::Atmosphere(const SceneData& scene, const SettingValues& settings, dvec3 eye)
    : eye_(eye),
      reach_(settings.fog_distance),
      density_(settings.fog_density),
      height_(settings.fog_height),
      falloff_(settings.fog_falloff),
      medium_{to_glm(settings.fog_albedo), settings.fog_anisotropy} {
  scene.fogs.for_each([&](FogId, const FogRecord& record) {
    const WorldFog& fog = record.world;
    if (fog.density > 0 && within_reach(eye, reach_, fog.bounds))
      local_fogs_.push_back({&fog, {fog.albedo, fog.anisotropy}});
  });
}

void Atmosphere::add_open_air(dvec2 limits, FogLine& line) const {
  const double above = line.origin.y - height_, rise = line.direction.y;
  const double crossing = optics::fog_height_crossing(above, rise, falloff_, limits);
  for (const dvec2 part : {dvec2(limits.x, crossing), dvec2(crossing, limits.y)}) {
    if (part.x < part.y)
      line.segments.push_back({optics::height_fog_span(above, rise, density_, falloff_, part), &medium_});
  }
}

void Atmosphere::find_along(const Ray& ray, FogLine& line) const {
  line.segments.clear();
  line.depth = 0;
  const double length = glm::length(dvec3(ray.direction));
  if (!(length > 0)) return;
  line.origin = ray.origin;
  line.direction = dvec3(ray.direction) / length;
  const std::optional<dvec2> ends = cross_unit_sphere((ray.origin - eye_) / reach_, line.direction / reach_);
  if (!ends) return;
  const dvec2 limits(std::max(ends->x, ray.t_min * length), std::min(ends->y, ray.t_max * length));
  if (!(limits.x < limits.y)) return;

  if (density_ > 0) add_open_air(limits, line);
  for (const LocalFog& local : local_fogs_) {
    if (const std::optional<dvec2> span = local.shape->span(line.origin, line.direction, limits)) {
      line.segments.push_back({{span->x, span->y, local.shape->density, 0}, &local.medium});
      if (local.shape->softness == 0) continue;
      FogSegment& segment = line.segments.back();
      segment.soft = local.shape;
      segment.from = local.shape->to_own_space * line.point_at(span->x);
      segment.way = local.shape->to_own_space.linear * line.direction;
    }
  }
  line.start = limits.y;
  line.end = limits.x;
  for (const FogSegment& segment : line.segments) {
    line.start = std::min(line.start, segment.start);
    line.end = std::max(line.end, segment.end);
  }
  line.depth = line.depth_before(line.end);
}

float Atmosphere::transmittance_in_fog(const Ray& ray) const {
  thread_local auto& line = new_for_thread<FogLine>();
  find_along(ray, line);
  return std::exp(static_cast<float>(-line.depth));
}

}  // namespace rushlight::trace
