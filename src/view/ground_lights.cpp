// The list of lights by which every renderer shades the ground.
#include <algorithm>
#include <numeric>

#include <tbb/parallel_for.h>

#include "optics/equirectangular.h"
#include "view/backdrop.hpp"
#include "view/light_cursor.hpp"
#include "view/light_source.hpp"

namespace rushlight {
namespace {

constexpr int sky_columns = 512, sky_rows = 256;

/// An index in proportion to the steps of running sums. It makes `u` uniform again.
std::size_t pick_step(std::span<const double> sums, float& u) {
  const double target = std::min(u, optics::ONE_MINUS_EPSILON) * sums.back();
  const auto index = std::min<std::size_t>(std::ranges::upper_bound(sums, target) - sums.begin(), sums.size() - 1);
  const double before = index > 0 ? sums[index - 1] : 0;
  u = static_cast<float>((target - before) / (sums[index] - before));
  return index;
}

/// One direction of a sky that gives the floor these lux in all.
optics::GroundLight as_sun(vec3 direction, vec3 up, double lux) {
  constexpr float least_cosine = 1e-3f;
  direction += up * std::max(least_cosine - glm::dot(direction, up), 0.0f);
  direction = glm::normalize(direction);
  return {to_light_source({.kind = LightKind::directional,
                           .direction = -direction,
                           .strength = vec3(static_cast<float>(lux) / glm::dot(direction, up))})};
}

/// About what a light gives the floor near the scene. It only decides its share of the rays.
double lux_near(const Ground& ground, const WorldLight& light) {
  const optics::LightSource source = to_light_source(light);
  const double strength = optics::luminance(light.strength);
  if (light.kind == LightKind::directional) return strength * std::max(-glm::dot(light.direction, ground.up), 0.0f);
  const dvec3 offset = light.position - ground.middle;
  const double height = glm::dot(offset, dvec3(ground.up)) + optics::bounding_radius(source);
  const double size = glm::length(ground.half_size) + ground.rise;
  const double distance = std::max(glm::length(offset), size);
  if (height <= 0 || distance - size > light.range) return 0;
  const double area = optics::has_area(source.kind) ? optics::facing_area(source) : 1;
  return strength * area * std::min(height / distance, 1.0) / (distance * distance);
}

optics::GroundLight point_of(const WorldLight& light, vec2 u, const Ground& ground, dvec3 origin) {
  optics::GroundLight point{to_light_source(light), light.position - origin};
  optics::LightSource& source = point.source;
  const vec3 on_disc(optics::sample_disc(u) * source.radius, 0);
  if (light.kind == LightKind::directional) {
    source.direction = glm::normalize(source.direction + optics::basis_around(source.direction) * on_disc);
  } else if (light.kind == LightKind::rectangle) {
    point.position += optics::half_width_of(source) * (2 * u.x - 1) + optics::half_height_of(source) * (2 * u.y - 1);
  } else {
    point.position += optics::basis_around(optics::normalize_or(light.position - ground.middle, ground.up)) * on_disc;
  }
  return point;
}

}  // namespace

SkyOnFloor::SkyOnFloor(const Environment& environment, vec3 up)
    : map_(environment.map), scale_(environment.scale), up_(up), rows_(sky_rows), cells_(sky_columns * sky_rows) {
  // Every texel is read, so that no sun is missed.
  const int side = map_ ? std::max((map_->width() - 1) / sky_columns, (map_->height() - 1) / sky_rows) + 1 : 1;
  const vec2 steps = vec2(sky_columns, sky_rows) * static_cast<float>(side);
  tbb::parallel_for(0, sky_rows, [&](int row) {
    double sum = 0;
    for (int column = 0; column < sky_columns; ++column) {
      for (int part = 0; part < side * side; ++part) {
        const vec2 uv = (vec2(column * side + part % side, row * side + part / side) + 0.5f) / steps;
        const vec3 direction = optics::equirectangular_to_direction(uv);
        const float cosine = glm::dot(direction, up);
        if (cosine <= 0) continue;
        const double solid_angle = 2 * pi * pi * std::sin(pi * uv.y) / (steps.x * steps.y);
        sum += optics::luminance(map_ ? scale_ * read_environment(*map_, direction) : scale_) * solid_angle * cosine;
      }
      cells_[row * sky_columns + column] = sum;
    }
    rows_[row] = sum;
  });
  std::partial_sum(rows_.begin(), rows_.end(), rows_.begin());
}

bool SkyOnFloor::is_for(const Environment& environment, vec3 up) const {
  return map_ == environment.map && scale_ == environment.scale && up_ == up;
}

vec3 SkyOnFloor::sample(vec2 u) const {
  const std::size_t row = pick_step(rows_, u.x);
  const std::size_t column = pick_step(std::span(cells_).subspan(row * sky_columns, sky_columns), u.y);
  return optics::equirectangular_to_direction((vec2(column, row) + vec2(u.y, u.x)) / vec2(sky_columns, sky_rows));
}

void choose_ground_lights(const Job& job, dvec3 origin, GroundWork& work) {
  const Ground& ground = *job.ground;
  std::vector<WorldLight> lights;
  std::vector<double> sums{ground.sky->lux()};
  job.scene.lights.for_each([&](LightId, const LightRecord& record) {
    WorldLight light = job.environment.through_air(placed_for(job.projection, record.world));
    light.strength *= job.settings.light_scale;
    if (const double lux = lux_near(ground, light); lux > 0) {
      lights.push_back(light);
      sums.push_back(sums.back() + lux);
    }
  });

  // Any run of a power of two of Sobol's points is stratified, so each cell's part is, and so is the whole list.
  // Strengths are relative to the whole, which keeps them in range.
  constexpr std::uint32_t seed = 1;
  for (std::uint32_t index = 0; index < work.view.rays * optics::GROUND_TILE * optics::GROUND_TILE; ++index) {
    vec2 u = optics::first_square(seed, index);
    if (!(sums.back() > 0)) {
      // With no light but that of emitters, there is still the darkening of contact.
      work.lights.push_back(as_sun(optics::basis_around(ground.up) * optics::sample_cosine(u), ground.up, 1));
    } else if (const std::size_t picked = pick_step(sums, u.x); picked == 0) {
      work.lights.push_back(as_sun(ground.sky->sample(u), ground.up, 1));
    } else {
      optics::GroundLight& point = work.lights.emplace_back(point_of(lights[picked - 1], u, ground, origin));
      point.source.strength = dvec3(point.source.strength) / (sums[picked] - sums[picked - 1]);
    }
  }
  constexpr float least_share = 0.02f;
  work.view.least_lux = least_share;
}

}  // namespace rushlight
