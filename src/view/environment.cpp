#include "view/environment.hpp"

#include <tbb/parallel_for.h>

#include "core/checks.hpp"
#include "core/files.hpp"
#include "optics/color.h"
#include "optics/equirectangular.h"
#include "optics/sky.h"
#include "scene/scene_data.hpp"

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

Environment EnvironmentSource::clear_sky(const SceneData& scene, const SettingValues& settings) {
  float lux = 0;
  vec3 to_sun(0, 1, 0);
  scene.lights.for_each([&](LightId, const LightRecord& light) {
    if (light.world.kind != LightKind::directional || optics::luminance(light.world.strength) <= lux) return;
    lux = optics::luminance(light.world.strength);
    to_sun = -light.world.direction;
  });
  if (to_sun != to_sun_) {
    // The sky changes fastest with height, at the horizon.
    sky_ = paint_map({128, 256}, [&](vec3 direction) { return optics::sky_luminance(direction, to_sun); });
    to_sun_ = to_sun;
  }
  return {.scale = vec3(lux * settings.light_scale), .map = sky_};
}

Environment EnvironmentSource::choose(const SceneData& scene, const SettingValues& settings) {
  if (settings.environment_map != path_) {
    const auto read = [&] { return std::make_shared<const Image>(read_map(settings.environment_map)); };
    map_ = settings.environment_map.empty() ? nullptr : at_place("environment.map", read);
    path_ = settings.environment_map;
  }
  Environment environment{.scale = vec3(map_ ? 1 : 0), .map = map_};
  if (settings.environment_sky) environment = clear_sky(scene, settings);
  if (settings.environment_color) {
    environment.scale = to_glm(*settings.environment_color) * (environment.map ? environment.scale : vec3(1));
  }

  const bool dark = !scene.has_own_light() && !map_ && !settings.environment_color;
  if (settings.studio == Studio::on || (settings.studio == Studio::automatic && dark)) {
    environment = {.scale = vec3(1), .map = studio_map(), .backdrop = studio_backdrop};
    if (!scene.has_own_light()) environment.exposure = 1;
  }
  if (settings.background == Background::transparent) environment.backdrop = vec4(0);
  if (settings.background == Background::color) environment.backdrop = vec4(to_glm(settings.background_color), 1);
  return environment;
}

}  // namespace rushlight
