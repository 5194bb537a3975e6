#include "plain.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

namespace rushlight::flat::plain {
namespace {

using Place = std::complex<double>;

Place place(Vec2 point) {
  return {point.x, point.y};
}

double cross(Place a, Place b) {
  return a.real() * b.imag() - a.imag() * b.real();
}

bool is_opaque(const Obstacle& obstacle) {
  return obstacle.blocking.transmission == Color{};
}

double cone_term(const Light& light, Place ray) {
  if (light.type != LightType::cone) return 1;
  const double inside = light.spread / 2 - std::abs(std::arg(ray / std::polar<double>(1, light.angle)));
  if (inside < 0 || light.cone_softness == 0) return inside >= 0;
  const double ramp = std::min(std::tan(inside / 2) / std::tan(light.spread / 4 * light.cone_softness), 1.0);
  return ramp * ramp * (3 - 2 * ramp);
}

/// What lies between a pixel and one point of a source. Opaque sides add to `cover`, and others dim `passed`.
void look_along(const World& world, const Light& light, Place pixel, Place source, bool wall, double& cover,
                Triple& passed) {
  for (const Obstacle& obstacle : world.obstacles) {
    const auto& [transmission, height, mask] = obstacle.blocking;
    if ((mask & light.mask) == 0) continue;
    const bool looks_over = light.height > height;
    for (const auto& [from, to] : obstacle.sides) {
      const Place along = place(to) - place(from), sight = source - pixel;
      const double turn = cross(sight, along);
      // Light stops where it enters, or, coming down from above, where it leaves.
      if (turn == 0 || (turn < 0) != looks_over) continue;
      const double share = cross(place(from) - pixel, along) / turn, on_side = cross(place(from) - pixel, sight) / turn;
      if (share <= 0 || share >= 1 || on_side < 0 || on_side >= 1) continue;
      if (looks_over && (wall || share * light.height > height)) continue;
      if (is_opaque(obstacle)) {
        cover += wall ? 1 - std::pow(std::max(1 - share * std::abs(sight) / world.wall_depth, 0.0), 2) : 1;
      } else {
        passed = {passed[0] * transmission.r, passed[1] * transmission.g, passed[2] * transmission.b};
      }
    }
  }
}

Triple shadow_term(const World& world, const Light& light, Place pixel, Place source, bool wall) {
  Triple passed{1, 1, 1};
  const int samples = !light.cast_shadows ? 0 : light.softness > 0 ? 100 : 1;
  const Place across = (source - pixel) / std::abs(source - pixel) * Place(0, light.softness);
  double cover = 0;
  for (int sample = 0; sample < samples; ++sample) {
    const double at = (2 * sample + 1.0) / samples - 1;
    double hidden = 0;
    look_along(world, light, pixel, source + across * at, wall, hidden, passed);
    cover += std::min(hidden, 1.0) * (samples == 1 ? 1 : 1.5 * (1 - at * at) / samples);
  }
  for (double& share : passed) share *= std::max(1 - cover, 0.0);
  return passed;
}

}  // namespace

bool in_wall(const World& world, double x, double y) {
  int winding = 0;
  for (const Obstacle& obstacle : world.obstacles) {
    for (const auto& [from, to] : obstacle.sides) {
      if (!is_opaque(obstacle) || (from.y <= y) == (to.y <= y)) continue;
      if (from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x) < x) winding += to.y < from.y ? 1 : -1;
    }
  }
  return winding != 0;
}

Triple light_at(const World& world, double x, double y, const Triple& normal) {
  const Place pixel(x, y);
  const bool wall = in_wall(world, x, y);
  Triple sum{};
  for (const Light& light : world.lights) {
    const bool directional = light.type == LightType::directional;
    const Place source = directional ? pixel - std::polar<double>(light.radius, light.angle) : place(light.position);
    const Place ray = pixel - source;
    const double s = directional ? 0 : std::abs(ray) / light.radius;
    if (s >= 1 || (light.mask & 1) == 0) continue;
    const double lean = -normal[0] * ray.real() - normal[1] * ray.imag() + (normal[2] - 1) * light.height;
    const double facing = std::max(0.0, 1 + light.normal_strength * lean / std::hypot(std::abs(ray), light.height));
    const double amount =
        light.intensity * std::pow(1 - s * s, 2) / (1 + light.radial_falloff * s) * cone_term(light, ray) * facing;
    if (amount == 0) continue;
    const Triple color{light.color.r, light.color.g, light.color.b};
    const Triple seen = shadow_term(world, light, pixel, source, wall);
    for (int c = 0; c < 3; ++c) sum[c] += amount * color[c] * seen[c];
  }
  return sum;
}

}  // namespace rushlight::flat::plain
