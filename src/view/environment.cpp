#include "view/environment.hpp"

#include "core/checks.hpp"
#include "core/files.hpp"
#include "optics/color.h"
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

Environment EnvironmentSource::choose(const SceneData& scene, const SettingValues& settings) {
  if (settings.environment_map != path_) {
    const auto read = [&] { return std::make_shared<const Image>(read_map(settings.environment_map)); };
    map_ = settings.environment_map.empty() ? nullptr : at_place("environment.map", read);
    path_ = settings.environment_map;
  }
  Environment environment{.scale = vec3(map_ ? 1 : 0), .map = map_};
  if (settings.environment_color) environment.scale = to_glm(*settings.environment_color);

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
