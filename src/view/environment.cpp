#include "view/environment.hpp"

#include <algorithm>

#include <tbb/parallel_for.h>

#include "core/checks.hpp"
#include "core/files.hpp"
#include "optics/color.h"
#include "optics/equirectangular.h"
#include "os/files.hpp"
#include "scene/own_light.hpp"
#include "scene/scene_data.hpp"
#include "view/upright.hpp"

namespace rushlight {
namespace {

constexpr vec4 studio_backdrop{0.13f, 0.135f, 0.15f, 1};

Image read_map(const std::string& path) {
  Image image = read_image(path_from_utf8(path));
  if (image.type() == PixelType::float32) {
    // Captured skies have stray negative and infinite texels.
    for (float& value : image.values<float>()) value = value > 0 ? std::min<float>(value, max_magnitude) : 0;
    return image;
  }
  Image linear(image.size(), 4, PixelType::float32);
  auto next = linear.values<float>().begin();
  for (const std::uint8_t encoded : image.values<std::uint8_t>()) *next++ = optics::srgb_to_linear(encoded / 255.0f);
  return linear;
}

vec3 mean_of(const Image& map) {
  const auto* texel = reinterpret_cast<const vec4*>(map.bytes().data());
  dvec3 sum(0);
  double solid_angle = 0;
  for (int y = 0; y < map.height(); ++y) {
    const double weight = std::sin(pi * (y + 0.5) / map.height());
    for (int x = 0; x < map.width(); ++x) sum += dvec3(vec3(*texel++)) * weight;
    solid_angle += weight * map.width();
  }
  return sum / solid_angle;
}

dmat3 turn_about_y(double degrees) {
  const double angle = glm::radians(std::fmod(degrees, 360));
  return {{std::cos(angle), 0, -std::sin(angle)}, {0, 1, 0}, {std::sin(angle), 0, std::cos(angle)}};
}

}  // namespace

std::shared_ptr<const Image> paint_map(Size size, const std::function<vec3(vec3)>& luminance) {
  auto image = std::make_shared<Image>(size, 4, PixelType::float32);
  auto* texels = reinterpret_cast<vec4*>(image->bytes().data());
  tbb::parallel_for(0, size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) {
      const vec2 uv = (vec2(x, y) + 0.5f) / vec2(size.width, size.height);
      texels[y * size.width + x] = vec4(luminance(optics::equirectangular_to_direction(uv)), 1);
    }
  });
  return image;
}

vec3 read_environment(const Image& map, vec3 direction) {
  const auto* texels = reinterpret_cast<const vec4*>(map.bytes().data());
  const vec2 place = optics::direction_to_equirectangular(direction) * vec2(map.width(), map.height()) - 0.5f;
  const ivec2 low(glm::floor(place));
  const vec2 part = place - vec2(low);
  const auto along_row = [&](int y) {
    const vec4* row = texels + static_cast<std::size_t>(std::clamp(y, 0, map.height() - 1)) * map.width();
    return glm::mix(row[(low.x + map.width()) % map.width()], row[(low.x + 1) % map.width()], part.x);
  };
  return glm::mix(along_row(low.y), along_row(low.y + 1), part.y);
}

// The map itself is turned, so that no renderer has to know.
std::shared_ptr<const Image> EnvironmentSource::turned(const std::shared_ptr<const Image>& map, const dmat3& turn) {
  if (!map || turn == dmat3(1.0)) return map;
  if (map == unturned_ && turn == turn_) return turned_;
  // A coarser map would be blurred by a good part of a turn.
  constexpr Size least{256, 128};
  const mat3 to_world(turn);
  turned_ = paint_map({std::max(map->width(), least.width), std::max(map->height(), least.height)},
                      [&](vec3 direction) { return read_environment(*map, direction * to_world); });
  unturned_ = map;
  turn_ = turn;
  return turned_;
}

WorldLight Environment::through_air(WorldLight light) const {
  if (clear_sky && light.kind == LightKind::directional) light.strength = clear_sky->strength_of(light);
  return light;
}

Environment EnvironmentSource::clear_sky(const SceneData& scene, const SettingValues& settings, bool paints) {
  ClearSky sky(scene, settings);
  if (!sky_ || sky != *sky_) {
    sky_ = std::make_shared<const ClearSky>(std::move(sky));
    sky_map_ = nullptr;
  }
  if (paints && !sky_map_)
    sky_map_ = paint_map(sky_->map_size(), [&](vec3 direction) { return sky_->luminance(direction); });
  return {.scale = vec3(sky_->strongest_lux * settings.light_scale), .map = sky_map_, .clear_sky = sky_};
}

void EnvironmentSource::update_map(const std::string& path, bool still) {
  const bool same_path = path == path_;
  const std::string stamp = path.empty() ? "none" : stamp_of(path_from_utf8(path));
  if (same_path && ((stamp == stamp_ && !stamp.empty()) || (!path.empty() && !is_there(path_from_utf8(path))))) return;
  try {
    Image map = path.empty() ? Image() : at_place("environment.map", [&] { return read_map(path); });
    if (!map_ || map.size() != map_->size() || !std::ranges::equal(map.bytes(), map_->bytes()))
      map_ = path.empty() ? nullptr : std::make_shared<const Image>(std::move(map));
  } catch (const Error&) {
    // A game goes on with the old map while a new one is half written.
    if (still || !same_path) throw;
    return;
  }
  path_ = path;
  stamp_ = stamp;
}

Environment EnvironmentSource::studio(const SceneData& scene, const SettingValues& settings,
                                      float luminance_from_models) {
  // Beside a model's own lamps it is as bright as a fill light must be for their shadows not to be black.
  constexpr float fill_share = 0.5f, unnoticed_luminance = 0.25f;
  const float own = settings.studio == Studio::on ? 0 : luminance_from_models;
  const float scale = std::max(1.0f, fill_share * own);
  Environment environment{
      .scale = vec3(scale), .map = studio_map(), .backdrop = vec4(vec3(studio_backdrop) * scale, 1), .is_studio = true};
  // A light that has been added since the still shows at once.
  if (luminance_from_models < unnoticed_luminance && !lights_itself(scene)) environment.exposure = 1;
  return environment;
}

StudioChoice choose_studio(const SceneData& scene, const SettingValues& settings) {
  if (lights_itself(scene)) return {true};
  return {false, luminance_from_models(scene, settings.light_scale, settings.emission_scale)};
}

Environment EnvironmentSource::choose(const SceneData& scene, const SettingValues& settings, const StudioChoice& own,
                                      bool still, bool paints_clear_sky) {
  update_map(settings.environment_map, still);
  Environment environment{.scale = vec3(map_ ? 1 : 0), .map = map_};
  if (settings.environment_sky)
    environment = clear_sky(scene, settings, paints_clear_sky || settings.ground != GroundKind::none);
  if (settings.environment_color) {
    const bool multiplies = environment.map || environment.clear_sky;
    environment.scale = to_glm(*settings.environment_color) * (multiplies ? environment.scale : vec3(1));
  }

  const bool dark = !own.lights_itself && !map_ && !settings.environment_color && environment.scale == vec3(0);
  if (settings.studio == Studio::on || (settings.studio == Studio::automatic && dark))
    environment = studio(scene, settings, own.luminance_from_models);
  // The clear sky stays with its sun.
  if (!environment.clear_sky)
    environment.map =
        turned(environment.map, upright_axes(scene, settings) * turn_about_y(settings.environment_rotation));
  if (!environment.clear_sky && std::exchange(measured_map_, environment.map) != environment.map)
    mean_of_map_ = environment.map ? mean_of(*environment.map) : vec3(1);
  environment.mean_luminance = optics::luminance(
      environment.scale * (environment.clear_sky ? vec3(environment.clear_sky->mean_luminance) : mean_of_map_));
  if (settings.background == Background::transparent) environment.backdrop = vec4(0);
  if (settings.background == Background::color) environment.backdrop = vec4(to_glm(settings.background_color), 1);
  environment.is_cut_out = settings.background_picture ||
                           (settings.background == Background::transparent && settings.ground == GroundKind::shadow);
  if (environment.is_cut_out) environment.backdrop = vec4(0);
  return environment;
}

}  // namespace rushlight
