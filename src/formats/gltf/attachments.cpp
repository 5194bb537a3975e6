// The lights and cameras that hang from nodes.
#include <algorithm>

#include "core/checks.hpp"
#include "formats/gltf/parts.hpp"
#include "formats/reading/values.hpp"
#include "scene/validation.hpp"

namespace rushlight::gltf {
namespace {

template <class Kind>
Light read_kind(File& file, LightFiles& files, const Json& json, Kind light) {
  light.intensity = 1;
  read(json["intensity"], light.intensity);
  read(json["color"], light.color);
  if constexpr (requires { light.range; }) {
    // Exporters write 0 for no range.
    if (const double range = json["range"].number_or(0); range != 0) light.range = static_cast<float>(range);
  }
  if constexpr (requires { light.outer_angle; }) {
    read(json["spot"]["innerConeAngle"], light.inner_angle);
    read(json["spot"]["outerConeAngle"], light.outer_angle);
    light.outer_angle = std::min(light.outer_angle, pi / 2);
    light.inner_angle = std::min(light.inner_angle, light.outer_angle);
  }
  file.read_extras(json, [&](const Json& extras) {
    if constexpr (requires { light.radius; }) read(extras["radius"], light.radius);
    if constexpr (requires { light.angular_diameter; })
      read_degrees(extras["angular_diameter"], light.angular_diameter);
    read(extras["cast_shadows"], light.cast_shadows);
    if constexpr (requires { light.profile; }) files.dress(light, extras["cookie"], extras["ies"], json["intensity"]);
  });
  return light;
}

}  // namespace

void read_light(File& file, LightFiles& files, const Json& reference, std::size_t node, Model& model) {
  const Json list = file.root()["extensions"]["KHR_lights_punctual"]["lights"];
  const auto index = static_cast<std::size_t>(reference.integer(0, max_count));
  if (index >= list.size()) reference.fail("index {} is out of range: the file has {} lights", index, list.size());
  const Json json = list.item(index);
  const std::string& type = json["type"].string();
  Light light;
  if (type == "point") {
    light = read_kind(file, files, json, PointLight{.direction = {0, 0, -1}});
  } else if (type == "spot") {
    light = read_kind(file, files, json, SpotLight{});
  } else if (type == "directional") {
    light = read_kind(file, files, json, DirectionalLight{.direction = {0, 0, -1}});
  } else {
    return file.warn_once(fmt::format("skipped lights of type \"{}\"", type));
  }
  const std::string name = json["name"].is_string() ? json["name"].string() : "";
  std::visit([&](auto& any) { any.name = name.empty() ? model.nodes[node].name : name; }, light);
  json.at_place([&] { validate(light); });
  model.lights.emplace(node, light);
}

Camera read_camera(const Json& json) {
  Camera camera;
  if (json["name"].is_string()) camera.name = json["name"].string();
  if (json["type"].choice({"perspective", "orthographic"}) == 0) {
    const Json lens = json["perspective"];
    Perspective perspective{static_cast<float>(lens["yfov"].number())};
    if (lens["znear"].number_or(0) > 0) read(lens["znear"], perspective.near_plane);
    camera.lens = perspective;
  } else {
    const Json lens = json["orthographic"];
    Orthographic orthographic{static_cast<float>(2 * std::abs(lens["ymag"].number()))};
    read(lens["znear"], orthographic.near_plane);
    // Exporters write the largest float for no far plane.
    orthographic.far_plane =
        static_cast<float>(std::min(lens["zfar"].number_or(orthographic.far_plane), max_magnitude));
    camera.lens = orthographic;
  }
  json.at_place([&] { validate(camera); });
  return camera;
}

}  // namespace rushlight::gltf
