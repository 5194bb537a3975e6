// Writes the entries of a scene file that do not refer to objects.
#include <algorithm>

#include "core/files.hpp"
#include "core/writing.hpp"
#include "formats/scene_file/writer.hpp"

namespace rushlight::scene_file {
namespace {

using json_text::list_of;

/// As an IES LM-63 file of type C.
std::string to_ies(LightProfile profile) {
  const std::size_t count = profile.polar_angles.size();
  constexpr float angle_rounding = 1e-4f;
  // A last angle short of a whole turn would stand for a symmetry.
  if (profile.azimuths.size() > 1 && profile.azimuths.back() < profile.azimuths.front() + 2 * pi - angle_rounding) {
    profile.azimuths.push_back(profile.azimuths.front() + 2 * pi);
    for (std::size_t at = 0; at < count; ++at) profile.candela.push_back(profile.candela[at]);
  }
  std::string text =
      fmt::format("IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 {} {} 1 2 0 0 0\n1 1 0\n", count, profile.azimuths.size());
  for (const std::vector<float>* angles : {&profile.polar_angles, &profile.azimuths}) {
    for (const float angle : *angles) text += fmt::format("{:.6g}\n", angle / radians(1));
  }
  for (const float value : profile.candela) text += fmt::format("{}\n", value);
  return text;
}

void put_degrees(Members& members, std::string_view key, float angle, float usual) {
  if (angle != usual) members.put_json(key, json_text::of_degrees(angle));
}

template <class Kind>
void put_sizes(Members& members, const Kind& shape) {
  if constexpr (requires { shape.size; }) members.put("size", shape.size);
  if constexpr (requires { shape.radius; }) members.put("radius", shape.radius);
  if constexpr (requires { shape.height; }) members.put("height", shape.height);
  if constexpr (requires { shape.tube_radius; }) members.put("tube_radius", shape.tube_radius);
  if constexpr (requires { shape.points; }) members.put_json("points", list_of(shape.points));
}

std::string map_text(const TextureMap& map, const Texture& texture, const std::string& image) {
  constexpr const char* wraps[] = {"repeat", "clamp", "mirror"};
  constexpr TextureMap usual;
  Members members;
  members.put("image", image);
  members.put("uv_set", map.uv_set, usual.uv_set);
  members.put("offset", map.offset, usual.offset);
  put_degrees(members, "rotation", map.rotation, usual.rotation);
  members.put("scale", map.scale, usual.scale);
  if (texture.wrap_u != Wrap::repeat) members.put("wrap_u", wraps[static_cast<int>(texture.wrap_u)]);
  if (texture.wrap_v != Wrap::repeat) members.put("wrap_v", wraps[static_cast<int>(texture.wrap_v)]);
  if (texture.filter == Filter::nearest) members.put("filter", "nearest");
  members.put("mipmaps", texture.mipmaps, true);
  members.put("tiles", texture.tiles, Size{1, 1});
  return members.items.size() == 1 ? json_text::of(image) : members.on_one_line();
}

/// Whether a reader might infer another value than Material's default, from a map or an alpha.
bool has_other_default(std::string_view parameter, const Material& material) {
  if (parameter == "emission") return static_cast<bool>(material.emission_map.texture);
  if (parameter == "alpha_mode") return material.alpha < 1 || material.alpha_cutoff != Material{}.alpha_cutoff;
  return parameter == "base_color" || parameter == "metallic" || parameter == "roughness";
}

auto as_written(auto value) {
  return value;
}

const char* as_written(AlphaMode mode) {
  return std::array{"opaque", "mask", "blend"}[static_cast<int>(mode)];
}

template <class Kind>
void put_light(Members& members, const Kind& light, FileNames& files) {
  const Kind usual;
  members.put("name", light.name, "");
  if constexpr (requires { light.position; }) members.put("position", light.position, usual.position);
  if constexpr (requires { light.direction; }) members.put("direction", light.direction, usual.direction);
  if constexpr (requires { light.up; }) members.put("up", light.up, usual.up);
  if constexpr (requires { light.intensity; }) members.put("intensity", light.intensity);
  if constexpr (requires { light.luminance; }) members.put("luminance", light.luminance);
  members.put("color", light.color, usual.color);
  if constexpr (requires { light.range; }) members.put("range", light.range, usual.range);
  if constexpr (requires { light.radius; }) members.put("radius", light.radius, usual.radius);
  if constexpr (requires { light.size; }) members.put("size", light.size, usual.size);
  if constexpr (requires { light.angular_diameter; })
    put_degrees(members, "angular_diameter", light.angular_diameter, 0);
  if constexpr (requires { light.outer_angle; }) {
    put_degrees(members, "inner_angle", light.inner_angle, usual.inner_angle);
    put_degrees(members, "outer_angle", light.outer_angle, usual.outer_angle);
    if (light.cookie) members.put("cookie", files.of_cookie(light.cookie));
  }
  if constexpr (requires { light.profile; }) {
    if (light.profile) members.put("ies", files.of(light.profile));
    members.put("on_camera", light.on_camera, false);
  }
  if constexpr (requires { light.id; }) members.put("id", light.id, 0);
  members.put("cast_shadows", light.cast_shadows, true);
  members.put("layer_mask", light.layer_mask & all_layers, all_layers);
}

template <class Kind>
void put_lens(Members& members, const Kind& lens) {
  if constexpr (std::is_same_v<Kind, Equirectangular>) members.put("type", "equirectangular");
  if constexpr (requires { lens.vertical_fov; }) members.put_json("fov", json_text::of_degrees(lens.vertical_fov));
  if constexpr (requires { lens.height; }) members.put("height", lens.height);
  if constexpr (requires { lens.fx; }) {
    for (const auto& [key, value] : {std::pair("fx", lens.fx), {"fy", lens.fy}, {"cx", lens.cx}, {"cy", lens.cy}})
      members.put(key, value);
    members.put("size", lens.size, {});
    if (!lens.distortion.empty()) members.put_json("distortion", list_of(lens.distortion));
    members.put("fisheye", lens.fisheye, false);
  }
  if constexpr (requires { lens.near_plane; }) members.put("near_plane", lens.near_plane, Kind{}.near_plane);
  if constexpr (requires { lens.far_plane; }) members.put("far_plane", lens.far_plane, Kind{}.far_plane);
  if constexpr (requires { lens.projection; }) {
    constexpr const char* ranges[] = {"minus_one_to_one", "zero_to_one", "one_to_zero"};
    members.put_json("view", list_of(lens.view));
    members.put_json("projection", list_of(lens.projection));
    members.put("depth_range", ranges[static_cast<int>(lens.depth_range)]);
    members.put("y_down", lens.y_down, false);
  }
}

}  // namespace

std::filesystem::path FileNames::new_file(std::span<const std::byte> content, std::string_view extension) const {
  const std::filesystem::path folder = scene_file_.parent_path() / scene_file_.stem().concat("_files");
  std::error_code ignored;  // Writing the file says what is wrong.
  std::filesystem::create_directory(folder, ignored);
  return folder / fmt::format("{:016x}{}", std::hash<std::string_view>()(as_text(content)), extension);
}

std::string FileNames::of(const std::filesystem::path& file) const {
  const Origins& origins = scene_.origins;
  const auto written = origins.spellings.find(std::filesystem::absolute(file));
  if (written == origins.spellings.end() || written->second.empty())
    return json_text::path_from(scene_file_.parent_path(), file);
  return json_text::moved_path(written->second, file, origins.scene_file, scene_file_);
}

std::string FileNames::of_setting(const std::string& value) const {
  const std::filesystem::path file = path_from_utf8(value);
  const std::string name = of(file);
  return file.is_absolute() && !scene_.origins.spellings.contains(file) && name.starts_with("../") ? value : name;
}

std::string FileNames::of(ModelId model) const {
  const auto source = scene_.origins.sources.find(model.generation);
  if (source == scene_.origins.sources.end())
    fail(ErrorCode::invalid_argument, "model {} came from no file", model.index);
  return of(source->second);
}

std::string FileNames::of(TextureId texture) {
  std::string& name = known_[texture.generation];
  if (!name.empty()) return name;
  if (const auto source = scene_.origins.sources.find(texture.generation); source != scene_.origins.sources.end())
    return name = of(source->second);
  const Image& image = scene_.textures[texture].texture.image;
  const std::filesystem::path file = new_file(image.bytes(), fmt::format("-{}.png", image.width()));
  write_image(file, image);
  return name = of(file);
}

std::string FileNames::of_cookie(TextureId texture) {
  static const Texture lens = lens_cookie();
  return as_text(scene_.textures[texture].texture.image.bytes()) == as_text(lens.image.bytes()) ? "lens" : of(texture);
}

std::string FileNames::of(ProfileId profile) {
  std::string& name = known_[profile.generation];
  if (!name.empty()) return name;
  if (const auto source = scene_.origins.sources.find(profile.generation); source != scene_.origins.sources.end())
    return name = of(source->second);
  const std::string text = to_ies(scene_.profiles[profile].profile);
  const std::filesystem::path file = new_file(std::as_bytes(std::span(text)), ".ies");
  write_file(file, std::as_bytes(std::span(text)));
  return name = of(file);
}

std::string FileNames::of(ShaderId shader) {
  std::string& name = known_[shader.generation];
  if (!name.empty()) return name;
  if (const auto source = scene_.origins.sources.find(shader.generation); source != scene_.origins.sources.end())
    return name = of(source->second);
  const std::span<const std::byte> text = text_bytes(scene_.shaders[shader].shader.source);
  const std::filesystem::path file = new_file(text, ".glsl");
  write_file(file, text);
  return name = of(file);
}

void put_transform(Members& members, const Transform& transform, const Transform& usual) {
  members.put("position", transform.position, usual.position);
  const Rotation turn = transform.rotation;
  constexpr float typed_rounding = 1e-3f;  // A quaternion that was typed to three decimals is written back as it is.
  const bool is_unit = std::abs(glm::length(vec4(turn.x, turn.y, turn.z, turn.w)) - 1) < typed_rounding;
  if (turn != usual.rotation) members.put("rotation", is_unit ? turn : to_rotation(to_matrix(turn)));
  members.put("scale", transform.scale, usual.scale);
}

void put_shape(Members& members, const Shape& shape) {
  members.put("shape", std::array{"sphere", "quad", "box", "cylinder", "cone", "torus"}[shape.index()]);
  std::visit(
      [&]<class Kind>(const Kind& kind) {
        put_sizes(members, kind);
        if constexpr (requires { kind.segments; }) members.put("segments", kind.segments, Kind{}.segments);
      },
      shape);
}

Members mesh_members(const Mesh& mesh) {
  Members members;
  const auto put = [&](std::string_view key, const auto& values) {
    if (!values.empty() || key == "positions") members.put_json(key, list_of(values));
  };
  put("positions", mesh.positions);
  put("indices", mesh.indices);
  put("normals", mesh.normals);
  put("tangents", mesh.tangents);
  put("uvs", mesh.uvs[0]);
  put("second_uvs", mesh.uvs[1]);
  put("colors", mesh.colors);
  return members;
}

std::string texture_text(TextureId texture, const SceneData& scene, FileNames& files) {
  return map_text({texture}, scene.textures[texture].texture, files.of(texture));
}

Members material_members(const Material& material, const SceneData& scene, FileNames& files) {
  Members members;
  for (const MaterialParameter& parameter : material_parameters) {
    std::visit(
        [&](auto member) {
          static const Material usual;
          if (material.*member != usual.*member || has_other_default(parameter.name, material))
            members.put(parameter.name, as_written(material.*member));
        },
        parameter.member);
  }
  for (const MapSlot& slot : material_maps) {
    if (const TextureMap& map = material.*slot.map; map.texture)
      members.put_json(slot.name, map_text(map, scene.textures[map.texture].texture, files.of(map.texture)));
  }
  if (material.shader) members.put("shader", files.of(material.shader));
  Members parameters;
  for (const auto& [name, values] : material.parameters)
    parameters.put_json(name, values.size() == 1 ? json_text::of(values[0]) : list_of(values));
  if (!parameters.items.empty()) members.put_json("parameters", parameters.on_one_line());
  members.put("max_displacement", material.max_displacement, Material{}.max_displacement);
  return members;
}

Members light_members(const Light& light, FileNames& files) {
  Members members;
  members.put("type", std::array{"point", "spot", "directional", "sphere", "rectangle"}[light.index()]);
  std::visit([&](const auto& kind) { put_light(members, kind, files); }, light);
  return members;
}

Members fog_members(const Fog& fog) {
  Members members;
  members.put("shape", std::array{"box", "sphere", "cone", "hull"}[fog.volume.shape.index()]);
  std::visit([&](const auto& kind) { put_sizes(members, kind); }, fog.volume.shape);
  put_transform(members, fog.volume.transform);
  members.put("density", fog.density);
  members.put("albedo", fog.albedo, Fog{}.albedo);
  members.put("anisotropy", fog.anisotropy, 0);
  members.put("softness", fog.softness, 0);
  return members;
}

Members camera_members(const Camera& camera) {
  Members members;
  members.put("name", camera.name, "");
  members.put("eye", camera.position);
  members.put("shutter", camera.shutter, 0.0);
  put_transform(members, {.rotation = camera.rotation});
  std::visit([&](const auto& lens) { put_lens(members, lens); }, camera.lens);
  members.put("f_stop", camera.f_stop, 0);
  constexpr float as_good_as_infinite = 1e12f;  // JSON has no infinity.
  members.put("focus_distance", std::min(camera.focus_distance, as_good_as_infinite), 0);
  members.put("sensor_height", camera.sensor_height, Camera{}.sensor_height);
  members.put("layer_mask", camera.layer_mask & all_layers, all_layers);
  return members;
}

}  // namespace rushlight::scene_file
