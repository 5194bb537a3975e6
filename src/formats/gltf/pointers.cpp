// The mutable properties of glTF's "Asset Object Model".
#include "formats/gltf/pointers.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/checks.hpp"
#include "core/overloaded.hpp"
#include "core/spelling.hpp"
#include "formats/reading/values.hpp"

namespace rushlight::gltf {
namespace {

using Numbers = std::span<const double>;
using PointerSteps = std::span<const std::string_view>;

/// For what must be above 0.
constexpr double least_positive = 1e-6;

/// No key that can be followed has a ~ or a / in it, so escapes are left as they are.
std::vector<std::string_view> steps_of(std::string_view pointer) {
  std::vector<std::string_view> steps;
  while (pointer.starts_with('/')) {
    steps.push_back(pointer.substr(1, pointer.find('/', 1) - 1));
    pointer.remove_prefix(1 + steps.back().size());
  }
  return steps;
}

bool are(PointerSteps steps, std::initializer_list<std::string_view> keys) {
  return std::ranges::equal(steps, keys);
}

/// The last member may be absent, and have its default.
Json member_at(Json json, PointerSteps steps) {
  for (const std::string_view step : steps) {
    if (!json.is_object()) fail(ErrorCode::format, "the file has no object \"{:.60}\" there", json.key());
    json = json[step];
  }
  return json;
}

std::size_t index_below(std::size_t count, std::string_view step) {
  const std::optional<std::size_t> index = exact_number<std::size_t>(step);
  if (!index || *index >= count) fail(ErrorCode::format, "index {:.20} is out of range: there are {}", step, count);
  return *index;
}

// Cubic keys overshoot, so values are clamped as they are played.
float kept_within(const ValueRange& range, double value) {
  if (value == 0 && range.zero == ValueRange::Zero::allowed) return 0;
  const double low = range.zero == ValueRange::Zero::refused ? least_positive : range.low;
  return static_cast<float>(std::clamp(value, low, range.high));
}

Color kept_within(const ValueRange& range, Numbers rgb) {
  return {kept_within(range, rgb[0]), kept_within(range, rgb[1]), kept_within(range, rgb[2])};
}

std::vector<double> numbers_of(float value) {
  return {std::min<double>(value, max_magnitude)};
}

std::vector<double> numbers_of(Color color) {
  return {color.r, color.g, color.b};
}

AnimatedParameter of_material(const ReadMaterial& read, std::vector<double> rest, ParameterSetter<Material> set) {
  std::vector<MaterialId> ids{read.id};
  std::ranges::copy_if(read.for_points_and_lines, std::back_inserter(ids), [](MaterialId id) { return !!id; });
  return {std::move(rest), AnimatedParameter::OfMaterials{std::move(ids), std::move(set)}};
}

AnimatedParameter factor_parameter(const ReadMaterial& read, const Material& rest, const MaterialParameter& row) {
  if (const auto* number = std::get_if<float Material::*>(&row.member)) {
    return of_material(read, numbers_of(rest.**number), [&row, number](Material& material, Numbers value) {
      material.** number = kept_within(row.range, value[0]);
    });
  }
  const auto color = std::get<Color Material::*>(row.member);
  std::vector<double> numbers = numbers_of(rest.*color);
  if (color == &Material::base_color) numbers.push_back(rest.alpha);
  return of_material(read, std::move(numbers), [&row, color](Material& material, Numbers value) {
    material.*color = kept_within(row.range, value);
    if (value.size() > 3) material.alpha = kept_within(value_ranges::fraction, value[3]);
  });
}

std::optional<AnimatedParameter> transform_parameter(const ReadMaterial& read, const Material& rest,
                                                     TextureMap Material::*map, std::string_view key) {
  if (key == "rotation") {
    return of_material(read, {(rest.*map).rotation}, [map](Material& material, Numbers value) {
      (material.*map).rotation = static_cast<float>(value[0]);
    });
  }
  if (key != "offset" && key != "scale") return std::nullopt;
  const auto pair = key == "offset" ? &TextureMap::offset : &TextureMap::scale;
  return of_material(read, {(rest.*map.*pair).x, (rest.*map.*pair).y}, [map, pair](Material& material, Numbers value) {
    material.*map.*pair = {static_cast<float>(value[0]), static_cast<float>(value[1])};
  });
}

/// `field` gives a light's field by reference, for the kinds of light that have it.
std::optional<AnimatedParameter> light_parameter(const Light& rest, const std::vector<std::size_t>& nodes, auto field,
                                                 const ValueRange& range) {
  std::vector<double> numbers;
  std::visit(
      [&](const auto& light) {
        if constexpr (requires { field(light); }) numbers = numbers_of(field(light));
      },
      rest);
  if (numbers.empty()) return std::nullopt;
  const auto set = [field, range](Light& any, Numbers value) {
    const Overloaded store{[&](float& number) { number = kept_within(range, value[0]); },
                           [&](Color& color) { color = kept_within(range, value); }};
    std::visit(
        [&](auto& light) {
          if constexpr (requires { field(light); }) store(field(light));
        },
        any);
  };
  return AnimatedParameter{std::move(numbers), AnimatedParameter::OfLights{nodes, set}};
}

void set_cone(Light& light, Numbers inner_and_outer) {
  auto* spot = std::get_if<SpotLight>(&light);
  if (!spot) return;
  spot->outer_angle = kept_within({least_positive, pi / 2}, inner_and_outer[1]);
  spot->inner_angle = kept_within({0, spot->outer_angle}, inner_and_outer[0]);
}

/// yfov and znear.
void set_perspective(Camera& camera, Numbers value) {
  auto* lens = std::get_if<Perspective>(&camera.lens);
  if (!lens) return;
  lens->vertical_fov = kept_within({least_positive, radians(179)}, value[0]);
  if (value[1] >= least_positive) lens->near_plane = static_cast<float>(value[1]);
}

/// ymag, znear and zfar.
void set_orthographic(Camera& camera, Numbers value) {
  auto* lens = std::get_if<Orthographic>(&camera.lens);
  if (!lens) return;
  lens->height = kept_within({least_positive, max_magnitude}, 2 * std::abs(value[0]));
  const auto near_plane = static_cast<float>(value[1]), far_plane = static_cast<float>(value[2]);
  if (far_plane > near_plane) std::tie(lens->near_plane, lens->far_plane) = std::pair(near_plane, far_plane);
}

}  // namespace

std::optional<Channel> channel_of_node(const Model& model, std::size_t node, std::string_view property) {
  using enum AnimatedProperty;
  if (property == "translation") return Channel{.target = node, .property = translation, .width = 3};
  if (property == "rotation") return Channel{.target = node, .property = rotation, .width = 4};
  if (property == "scale") return Channel{.target = node, .property = scale, .width = 3};
  if (property != "weights") return std::nullopt;
  return Channel{.target = node, .property = morph_weights, .width = model.nodes[node].morph_weights.size()};
}

Pointers::Pointers(File& file, const ReadModel& read) : file_(file), read_(read) {
  for (const auto& [node, camera] : read.model.cameras) cameras_by_node_[node] = &camera;
  for (std::size_t index = 0; index < read.node_places.size(); ++index) {
    const std::size_t node = read.node_places[index];
    const Json json = file.root()["nodes"].item(index);
    if (cameras_by_node_.contains(node)) camera_nodes_[json["camera"].integer(0, max_count)].push_back(node);
    if (read.model.lights.contains(node))
      light_nodes_[json["extensions"]["KHR_lights_punctual"]["light"].integer(0, max_count)].push_back(node);
  }
}

Channel Pointers::follow(const std::string& pointer) {
  const std::vector<std::string_view> all = steps_of(pointer);
  const Steps steps = all;
  const auto index_at = [&](std::size_t at) {
    return index_below(member_at(file_.root(), steps.first(at)).size(), steps[at]);
  };
  std::optional<Channel> channel;
  if (steps.size() > 2 && steps[0] == "nodes") channel = into_node(index_at(1), steps.subspan(2));
  if (steps.size() > 2 && steps[0] == "materials") channel = into_material(index_at(1), steps.subspan(2));
  if (steps.size() > 2 && steps[0] == "cameras") channel = into_camera(index_at(1), steps.subspan(2));
  if (steps.size() > 4 && are(steps.first(3), {"extensions", "KHR_lights_punctual", "lights"}))
    channel = into_light(index_at(3), steps.subspan(4));
  if (!channel) fail(ErrorCode::format, "it names nothing that can be animated");
  return *channel;
}

Channel Pointers::channel_of(const std::string& name, AnimatedParameter parameter, std::size_t first,
                             std::size_t width) {
  const auto [entry, fresh] = parameters_.try_emplace(name, read_.model.parameters.size());
  if (fresh) read_.model.parameters.push_back(std::move(parameter));
  return {.target = entry->second, .property = AnimatedProperty::parameter, .width = width, .first = first};
}

std::optional<Channel> Pointers::into_node(std::size_t index, Steps steps) const {
  const std::size_t node = read_.node_places[index];
  if (are(steps, {"extensions", "KHR_node_visibility", "visible"}))
    return Channel{.target = node, .property = AnimatedProperty::visibility, .width = 1};
  std::optional<Channel> channel = channel_of_node(read_.model, node, steps[0]);
  if (steps.size() == 1) return channel;
  if (steps.size() > 2 || steps[0] != "weights") return std::nullopt;
  channel->first = index_below(std::exchange(channel->width, 1), steps[1]);
  return channel;
}

std::optional<Channel> Pointers::into_material(std::size_t index, Steps steps) {
  const auto found = read_.materials.find(index);
  if (found == read_.materials.end()) return Channel{};
  const ReadMaterial& read = found->second;
  const Json json = file_.root()["materials"].item(index);
  if (std::optional<Channel> channel = into_emission(json, read, steps)) return channel;

  const Material& rest = read_.scene.get(read.id);
  const bool in_transform = steps.size() > 3 && are(steps.last(3).first(2), {"extensions", "KHR_texture_transform"});
  const Json place = member_at(json, in_transform ? steps.first(steps.size() - 3) : steps);
  std::optional<AnimatedParameter> parameter;
  for (const auto& [at, row] : read.places.factors) {
    if (!in_transform && at.is_at(place)) parameter = factor_parameter(read, rest, *row);
  }
  for (const auto& [at, map] : read.places.maps) {
    if (in_transform && at.is_at(place)) parameter = transform_parameter(read, rest, map, steps.back());
  }
  if (!parameter) return std::nullopt;
  const std::size_t width = parameter->rest.size();
  return channel_of(fmt::format("material {} {}", index, fmt::join(steps, "/")), std::move(*parameter), 0, width);
}

// A Material has only the product of these two.
std::optional<Channel> Pointers::into_emission(const Json& material, const ReadMaterial& read, Steps steps) {
  constexpr auto to_strength =
      std::to_array<std::string_view>({"extensions", "KHR_materials_emissive_strength", "emissiveStrength"});
  const bool is_tint = are(steps, {"emissiveFactor"});
  if (!is_tint && !std::ranges::equal(steps, to_strength)) return std::nullopt;
  if (material["emissiveTexture"] && !read_.scene.get(read.id).emission_map.texture)
    fail(ErrorCode::format, "without its texture, the material would glow all over");
  Color tint;
  rushlight::read(material["emissiveFactor"], tint);
  const double strength = material[to_strength[0]][to_strength[1]][to_strength[2]].number_or(1);
  const auto set = [](Material& to, Numbers value) {
    const double scale = std::max(value[3], 0.0);
    to.emission =
        kept_within(value_ranges::not_negative, std::array{value[0] * scale, value[1] * scale, value[2] * scale});
  };
  std::vector<double> rest{tint.r, tint.g, tint.b, strength};
  for (double& number : rest) number = kept_within(value_ranges::not_negative, number);
  return channel_of(fmt::format("emission {}", read.id.index), of_material(read, std::move(rest), set), is_tint ? 0 : 3,
                    is_tint ? 3 : 1);
}

std::optional<Channel> Pointers::into_light(std::size_t index, Steps steps) {
  const auto found = light_nodes_.find(index);
  if (found == light_nodes_.end()) return Channel{};
  const std::vector<std::size_t>& nodes = found->second;
  const Light& rest = read_.model.lights.find(nodes.front())->second;
  const bool is_outer = are(steps, {"spot", "outerConeAngle"});
  if (const auto* spot = std::get_if<SpotLight>(&rest); spot && (is_outer || are(steps, {"spot", "innerConeAngle"}))) {
    return channel_of(fmt::format("cone {}", index),
                      {{spot->inner_angle, spot->outer_angle}, AnimatedParameter::OfLights{nodes, set_cone}}, is_outer,
                      1);
  }
  const auto color = [](auto& light) -> decltype((light.color)) { return light.color; };
  const auto intensity = [](auto& light) -> decltype((light.intensity)) { return light.intensity; };
  const auto range = [](auto& light) -> decltype((light.range)) { return light.range; };
  std::optional<AnimatedParameter> parameter;
  if (are(steps, {"color"})) parameter = light_parameter(rest, nodes, color, value_ranges::not_negative);
  if (are(steps, {"intensity"})) parameter = light_parameter(rest, nodes, intensity, value_ranges::not_negative);
  if (are(steps, {"range"})) parameter = light_parameter(rest, nodes, range, value_ranges::above_zero);
  if (!parameter) return std::nullopt;
  const std::size_t width = parameter->rest.size();
  return channel_of(fmt::format("light {} {}", index, steps[0]), std::move(*parameter), 0, width);
}

std::optional<Channel> Pointers::into_camera(std::size_t index, Steps steps) {
  const auto found = camera_nodes_.find(index);
  if (found == camera_nodes_.end()) return Channel{};
  const Lens& lens = cameras_by_node_.at(found->second.front())->lens;
  const auto* perspective = std::get_if<Perspective>(&lens);
  if (steps.size() != 2 || steps[0] != (perspective ? "perspective" : "orthographic")) return std::nullopt;
  // The picture's shape replaces a camera's own, and a perspective one has no far plane.
  if (steps[1] == "aspectRatio" || steps[1] == "xmag" || (perspective && steps[1] == "zfar")) return Channel{};
  const std::array<std::string_view, 3> keys{perspective ? "yfov" : "ymag", "znear", "zfar"};
  const std::size_t first = std::ranges::find(keys, steps[1]) - keys.begin();
  if (first == keys.size()) return std::nullopt;
  AnimatedParameter parameter{
      .subjects = AnimatedParameter::OfCameras{found->second, perspective ? set_perspective : set_orthographic}};
  if (perspective) {
    parameter.rest = {perspective->vertical_fov, perspective->near_plane};
  } else {
    const auto& [height, near_plane, far_plane] = std::get<Orthographic>(lens);
    parameter.rest = {height / 2, near_plane, far_plane};
  }
  return channel_of(fmt::format("camera {}", index), std::move(parameter), first, 1);
}

}  // namespace rushlight::gltf
