#include "view/clear_sky.hpp"

#include <algorithm>

#include "optics/color.h"
#include "scene/scene_data.hpp"
#include "view/upright.hpp"

namespace rushlight {
namespace {

constexpr float sky_ground_albedo = 0.15f;
/// With a sun of 100,000 lux, a moonless night gets 0.002.
constexpr vec3 night_glow_per_lux = vec3(0.85f, 1, 1.4f) * (2e-8f / pi);
/// A light that gives less than this share of the sky's lux cannot be seen, and would cost as much as any other.
constexpr float drowned_share = 1e-4f;

struct Skylight {
  vec3 lux{0};             ///< On level ground.
  vec3 mean_luminance{0};  ///< Above the horizon.
};

/// For each lux of a sun. The rays turn with it, so that the sums change smoothly as it moves.
Skylight skylight_from(float sun_sine) {
  constexpr int rings = 4, spokes = 4;
  const float sun_level = std::sqrt(std::max(1 - sun_sine * sun_sine, 0.0f));
  Skylight sum;
  for (int ring = 0; ring < rings; ++ring) {
    const float sine = (static_cast<float>(ring) + 0.5f) / rings;
    for (int spoke = 0; spoke < spokes; ++spoke) {
      const float along = std::sqrt(1 - sine * sine) * std::cos(pi * (static_cast<float>(spoke) + 0.5f) / spokes);
      const vec3 part =
          optics::air_luminance(sine, sun_sine, sine * sun_sine + along * sun_level) / float{rings * spokes};
      sum.lux += part * (2 * pi * sine);
      sum.mean_luminance += part;
    }
  }
  return sum;
}

/// What the air leaves of a light, and the share of its disc that is above the horizon.
std::pair<vec3, float> view_of_disc(const WorldLight& sun, vec3 up) {
  constexpr float least_radius = 0.00465f;  // The sun's, so that a light with none does not go out at once.
  const float radius = std::max(sun.radius, least_radius);
  const float elevation = std::asin(std::clamp(-glm::dot(sun.direction, up), -1.0f, 1.0f));
  const float x = std::clamp(elevation / radius, -1.0f, 1.0f);
  const float share = x > -1 ? 0.5f + (x * std::sqrt(1 - x * x) + std::asin(x)) / pi : 0;
  const float middle_of_visible_part = std::max({elevation, (elevation + radius) / 2, 0.0f});
  return {optics::sunlight_at(0, std::sin(middle_of_visible_part)), optics::saturate(share)};
}

}  // namespace

ClearSky::ClearSky(const SceneData& scene, const SettingValues& settings) {
  base.up = upright_axes(scene, settings)[1];
  for (const std::uint32_t slot : scene.directional_lights)
    strongest_lux = std::max(strongest_lux, optics::luminance(scene.lights.at(slot)->world.strength));
  if (strongest_lux == 0) return;

  base.night_glow = night_glow_per_lux;
  Skylight all{base.night_glow * pi, base.night_glow};
  vec3 direct(0);
  std::vector<std::pair<optics::SkyLight, float>> with_their_lux;
  for (const std::uint32_t slot : scene.directional_lights) {
    const WorldLight& sun = scene.lights.at(slot)->world;
    const optics::SkyLight light{-sun.direction, optics::luminance(sun.strength) / strongest_lux};
    const float sine = glm::dot(light.direction, base.up);
    const Skylight own = skylight_from(sine);
    all.lux += own.lux * light.lux;
    all.mean_luminance += own.mean_luminance * light.lux;
    direct += optics::sunlight_at(0, std::max(sine, 0.0f)) * (light.lux * std::max(sine, 0.0f));
    with_their_lux.emplace_back(light, optics::luminance(own.lux) * light.lux);
  }
  skylight_ = optics::luminance(all.lux);
  for (const auto& [light, lux] : with_their_lux) {
    if (lux > drowned_share * skylight_) lights.push_back(light);
  }
  base.ground = (all.lux + direct) * (sky_ground_albedo / pi);
  mean_luminance = optics::luminance(all.mean_luminance + base.ground) / 2;
  find_discs(scene, settings.light_scale);
}

void ClearSky::find_discs(const SceneData& scene, float light_scale) {
  // The real sun has 15,000. That would be no whiter, and anti-aliasing and bloom would flicker on its rim.
  constexpr float most_luminance_per_lux = 200;
  std::vector<optics::SkyDisc> all;
  for (const std::uint32_t slot : scene.directional_lights) {
    const WorldLight& sun = scene.lights.at(slot)->world;
    const auto [left, share] = view_of_disc(sun, base.up);
    if (sun.radius == 0 || share == 0) continue;
    const float chord = 2 * std::sin(sun.radius / 2);
    const float per_lux = std::min(1 / (pi * chord * chord), most_luminance_per_lux);
    all.push_back({-sun.direction, chord, sun.strength * left * (per_lux * light_scale)});
  }
  std::ranges::stable_sort(all, std::greater(), [](const auto& disc) { return optics::luminance(disc.luminance); });
  discs = {.count = std::min(static_cast<std::uint32_t>(all.size()), optics::MOST_SKY_DISCS), .up = base.up};
  std::copy_n(all.begin(), discs.count, discs.at);
}

vec3 ClearSky::strength_of(const WorldLight& sun) const {
  const auto [left, share] = view_of_disc(sun, base.up);
  const vec3 strength = sun.strength * left * share;
  return optics::luminance(strength) > drowned_share * skylight_ * strongest_lux ? strength : vec3(0);
}

vec3 ClearSky::luminance(vec3 direction) const {
  vec3 sum = optics::unlit_sky(base, direction);
  for (const optics::SkyLight& light : lights) sum += optics::lit_air(base, light, direction);
  return sum;
}

Size ClearSky::map_size() const {
  // The sky changes fastest with height, at the horizon.
  constexpr int along_horizon = 192, across_horizon = 384;
  return base.up.y != 0 ? Size{along_horizon, across_horizon} : Size{2 * across_horizon, along_horizon / 2};
}

bool ClearSky::operator==(const ClearSky& other) const {
  const auto have_same_bytes = [](auto one, auto another) {
    return std::ranges::equal(std::as_bytes(one), std::as_bytes(another));
  };
  return strongest_lux == other.strongest_lux && have_same_bytes(std::span(&base, 1), std::span(&other.base, 1)) &&
         have_same_bytes(std::span(lights), std::span(other.lights)) &&
         have_same_bytes(std::span(&discs, 1), std::span(&other.discs, 1));
}

}  // namespace rushlight
