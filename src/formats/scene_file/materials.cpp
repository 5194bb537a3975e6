// A scene file's materials and their maps.
#include "core/spelling.hpp"
#include "formats/scene_file/parts.hpp"
#include "formats/shader_files.hpp"
#include "os/files.hpp"
#include "scene/scene_data.hpp"

namespace rushlight::scene_file {
namespace {

void read_wrap(const Json& json, Wrap& wrap) {
  if (json) wrap = static_cast<Wrap>(json.choice({"repeat", "clamp", "mirror"}));
}

std::vector<float> read_parameter(const Json& json) {
  if (json.is_boolean()) return {json.boolean() ? 1.0f : 0.0f};
  std::vector<float> values;
  for (const Json& item : json.is_array() ? json.items() : std::vector{json}) read(item, values.emplace_back());
  return values;
}

}  // namespace

Materials::Materials(Scene& scene, const References& references, const Json& named)
    : scene_(scene), references_(references) {
  for (const Json& json : named.members()) named_[json.key()] = add(json);
}

MaterialId Materials::find(const Json& json) {
  if (!json) return {};
  if (json.is_object()) return add(json);
  if (const auto found = named_.find(json.string()); found != named_.end()) return found->second;
  std::vector<std::string_view> names;
  for (const auto& [name, id] : named_) names.push_back(name);
  json.fail("no material is named \"{}\"; {}", json.string(), suggest(json.string(), names));
}

TextureId Materials::find_texture(const Json& json) {
  if (json.is_object()) json.allow_keys({"image", "wrap_u", "wrap_v", "filter", "mipmaps"});
  TextureMap map;
  read_map(json, map);
  return map.texture;
}

MaterialId Materials::add(const Json& json) {
  Fields fields(json);
  Material material{.name = std::string(json.key())};
  for (const MaterialParameter& parameter : material_parameters)
    std::visit([&](auto member) { fields.take(parameter.name, material.*member); }, parameter.member);
  for (const MapSlot& slot : material_maps) read_map(fields[slot.name], material.*slot.map);
  material.shader = find_shader(fields["shader"]);
  for (const Json& parameter : fields["parameters"].members()) {
    if (parameter) material.parameters[std::string(parameter.key())] = read_parameter(parameter);
  }
  fields.take("max_displacement", material.max_displacement);

  // Whoever writes an alpha, a cutoff or a picture means it to show.
  if (!json["alpha_mode"] && (json["alpha_cutoff"] || material.alpha < 1)) {
    material.alpha_mode = json["alpha_cutoff"] ? AlphaMode::mask : AlphaMode::blend;
  }
  if (json["base_color_map"] && !json["base_color"]) material.base_color = {1, 1, 1};
  if (json["emission_map"] && !json["emission"]) material.emission = {1, 1, 1};
  if (json["metallic_roughness_map"] && !json["metallic"]) material.metallic = 1;
  if (json["metallic_roughness_map"] && !json["roughness"]) material.roughness = 1;
  fields.refuse_unknown_keys();
  return json.at_field([&] { return scene_.add(material); });
}

ShaderId Materials::find_shader(const Json& json) {
  if (!json) return {};
  const std::string& name = json.string();
  return json.at_place([&] {
    const std::filesystem::path path = references_.resolve(name);
    ShaderId& id = shaders_[plain_spelling_of(path)];
    if (id) return id;
    Origins& origins = SceneData::of(scene_).origins;
    id = scene_.add(read_shader(path, references_, origins.code_files));
    origins.sources[id.generation] = std::filesystem::absolute(path);
    return id;
  });
}

void Materials::read_map(const Json& json, TextureMap& map) {
  if (!json) return;
  Texture texture;
  if (json.is_object()) {
    Fields fields(json);
    fields["image"];
    fields.take("uv_set", map.uv_set);
    fields.take("offset", map.offset);
    read_degrees(fields["rotation"], map.rotation);
    fields.take("scale", map.scale);
    read_wrap(fields["wrap_u"], texture.wrap_u);
    read_wrap(fields["wrap_v"], texture.wrap_v);
    if (const Json filter = fields["filter"])
      texture.filter = static_cast<Filter>(filter.choice({"linear", "nearest"}));
    fields.take("mipmaps", texture.mipmaps);
    fields.take("tiles", texture.tiles);
    fields.refuse_unknown_keys();
  }
  const Json image = json.is_object() ? json["image"] : json;
  const std::string& name = image.string();
  image.at_place([&] {
    const std::filesystem::path path = references_.resolve(name);
    TextureId& id = textures_[{path, texture.wrap_u, texture.wrap_v, texture.filter, texture.mipmaps,
                               texture.tiles.width, texture.tiles.height}];
    if (!id) {
      texture.image = read_image(path);
      if (texture.image.type() != PixelType::uint8)
        fail(ErrorCode::format, "{} is an HDR image, which a texture cannot be", name);
      id = scene_.add(std::move(texture));
      SceneData::of(scene_).origins.sources[id.generation] = std::filesystem::absolute(path);
    }
    map.texture = id;
  });
}

}  // namespace rushlight::scene_file
