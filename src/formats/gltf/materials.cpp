// glTF's materials and their extensions.
#include <algorithm>
#include <cmath>

#include "core/checks.hpp"
#include "formats/gltf/parts.hpp"
#include "formats/gltf/textures.hpp"
#include "formats/reading/values.hpp"
#include "scene/material_table.hpp"

namespace rushlight::gltf {
namespace {

using MapField = TextureMap Material::*;

constexpr auto material_extensions = std::to_array<std::string_view>({
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
});

/// A material whose textures are not in the scene yet.
struct Draft {
  Material material{.base_color = {1, 1, 1}, .metallic = 1, .roughness = 1};
  std::vector<std::pair<MapField, std::size_t>> maps;  ///< With the place of each one's texture.
  UvSets uv_sets{0, 1};
  FieldPlaces places;
  std::optional<float> glossiness;  ///< Set if roughness is to come from the alpha of the specular colour map.
};

class MaterialReader {
 public:
  MaterialReader(File& file, Textures& textures) : file_(file), textures_(textures) {}

  Draft read_material(const Json& json) {
    const Json extensions = json["extensions"];
    if (json["name"].is_string()) material_.name = json["name"].string();
    if (const Json legacy = extensions["KHR_materials_pbrSpecularGlossiness"]) {
      read_specular_glossiness(legacy);
    } else {
      read_metallic_roughness(json["pbrMetallicRoughness"]);
      read_specular(extensions["KHR_materials_specular"], extensions["KHR_materials_ior"]["ior"]);
    }
    read_surface(json);
    read_emission(json, extensions["KHR_materials_emissive_strength"]["emissiveStrength"]);
    read_transmission(extensions["KHR_materials_transmission"], extensions["KHR_materials_volume"]);
    read_clearcoat(extensions["KHR_materials_clearcoat"]);
    read_sheen(extensions["KHR_materials_sheen"]);
    read_iridescence(extensions["KHR_materials_iridescence"]);
    read_anisotropy(extensions["KHR_materials_anisotropy"]);
    read_diffuse_transmission(extensions["KHR_materials_diffuse_transmission"]);
    factor(extensions["KHR_materials_dispersion"]["dispersion"], &Material::dispersion);
    material_.unlit = static_cast<bool>(extensions["KHR_materials_unlit"]);
    assign_uv_sets();
    return std::move(draft_);
  }

 private:
  // Exporters overshoot, and viewers clamp.
  float clamped(const Json& number, const Json& place, const ValueRange& range) {
    constexpr double rounding = 1e-3;
    const double value = number.number();
    if (value == 0 && range.zero == ValueRange::Zero::allowed) return 0;
    if (value < range.low - rounding || value > range.high + rounding) {
      file_.warn_once(fmt::format("clamped a {} that was out of range", place.key()));
    }
    return static_cast<float>(std::clamp(value, range.low, range.high));
  }

  void read_within(const Json& json, float& field, const ValueRange& range) {
    if (json) field = clamped(json, json, range);
  }

  void read_within(const Json& json, Color& field, const ValueRange& range) {
    const auto part = [&](std::size_t index) { return clamped(json.item(index), json, range); };
    if (json) field = {part(0), part(1), part(2)};
  }

  /// Lets an animation's pointer to that place find the field. Returns its row of the material table.
  const MaterialParameter& animatable(const Json& json, auto Material::*field) {
    const auto row =
        std::ranges::find(material_parameters, decltype(MaterialParameter::member)(field), &MaterialParameter::member);
    return *draft_.places.factors.emplace_back(json, &*row).second;
  }

  /// Within the range that the material table gives it.
  void factor(const Json& json, auto Material::*field) {
    read_within(json, material_.*field, animatable(json, field).range);
  }

  void base_color(const Json& json) {
    factor(json, &Material::base_color);
    if (json.size() > 3) material_.alpha = clamped(json.item(3), json, value_ranges::fraction);
  }

  void map(const Json& json, MapField field) {
    if (!json) return;
    draft_.places.maps.emplace_back(json, field);
    draft_.maps.emplace_back(field, textures_.request(json["index"]));
    TextureMap& map = material_.*field;
    const Json transform = json["extensions"]["KHR_texture_transform"];
    read(json["texCoord"], map.uv_set);
    read(transform["texCoord"], map.uv_set);
    read(transform["offset"], map.offset);
    read(transform["rotation"], map.rotation);
    read(transform["scale"], map.scale);
  }

  void read_metallic_roughness(const Json& json) {
    base_color(json["baseColorFactor"]);
    factor(json["metallicFactor"], &Material::metallic);
    factor(json["roughnessFactor"], &Material::roughness);
    map(json["baseColorTexture"], &Material::base_color_map);
    map(json["metallicRoughnessTexture"], &Material::metallic_roughness_map);
  }

  // An index of refraction of 0 makes the specular colour the reflectance itself, which is this model.
  void read_specular_glossiness(const Json& json) {
    float glossiness = 1;
    read_within(json["glossinessFactor"], glossiness, value_ranges::fraction);
    base_color(json["diffuseFactor"]);
    read_within(json["specularFactor"], material_.specular_color, value_ranges::fraction);
    material_.metallic = 0;
    material_.ior = 0;
    material_.roughness = 1 - glossiness;
    map(json["diffuseTexture"], &Material::base_color_map);
    map(json["specularGlossinessTexture"], &Material::specular_color_map);
    draft_.glossiness = glossiness;
  }

  void read_specular(const Json& json, const Json& ior) {
    factor(json["specularFactor"], &Material::specular);
    factor(json["specularColorFactor"], &Material::specular_color);
    map(json["specularTexture"], &Material::specular_map);
    map(json["specularColorTexture"], &Material::specular_color_map);
    factor(ior, &Material::ior);
  }

  void read_surface(const Json& json) {
    read(json["doubleSided"], material_.double_sided);
    if (const Json mode = json["alphaMode"]) {
      material_.alpha_mode = static_cast<AlphaMode>(mode.choice({"OPAQUE", "MASK", "BLEND"}));
    }
    factor(json["alphaCutoff"], &Material::alpha_cutoff);
    map(json["normalTexture"], &Material::normal_map);
    factor(json["normalTexture"]["scale"], &Material::normal_scale);
    map(json["occlusionTexture"], &Material::occlusion_map);
    factor(json["occlusionTexture"]["strength"], &Material::occlusion_strength);
  }

  void read_emission(const Json& json, const Json& strength_json) {
    float strength = 1;
    read_within(strength_json, strength, value_ranges::not_negative);
    Color tint;
    read_within(json["emissiveFactor"], tint, value_ranges::not_negative);
    material_.emission = {tint.r * strength, tint.g * strength, tint.b * strength};
    if (material_.emission != Color{} || file_.uses("KHR_animation_pointer"))
      map(json["emissiveTexture"], &Material::emission_map);
  }

  void read_transmission(const Json& json, const Json& volume) {
    factor(json["transmissionFactor"], &Material::transmission);
    map(json["transmissionTexture"], &Material::transmission_map);
    factor(volume["thicknessFactor"], &Material::thickness);
    map(volume["thicknessTexture"], &Material::thickness_map);
    factor(volume["attenuationColor"], &Material::attenuation_color);
    animatable(volume["attenuationDistance"], &Material::attenuation_distance);
    // Exporters write 0 or the largest float for no attenuation.
    const double distance = volume["attenuationDistance"].number_or(0);
    if (distance > 0 && distance < max_magnitude) material_.attenuation_distance = static_cast<float>(distance);
  }

  void read_clearcoat(const Json& json) {
    factor(json["clearcoatFactor"], &Material::clearcoat);
    factor(json["clearcoatRoughnessFactor"], &Material::clearcoat_roughness);
    map(json["clearcoatTexture"], &Material::clearcoat_map);
    map(json["clearcoatRoughnessTexture"], &Material::clearcoat_roughness_map);
    map(json["clearcoatNormalTexture"], &Material::clearcoat_normal_map);
    factor(json["clearcoatNormalTexture"]["scale"], &Material::clearcoat_normal_scale);
  }

  void read_sheen(const Json& json) {
    factor(json["sheenColorFactor"], &Material::sheen_color);
    factor(json["sheenRoughnessFactor"], &Material::sheen_roughness);
    map(json["sheenColorTexture"], &Material::sheen_color_map);
    map(json["sheenRoughnessTexture"], &Material::sheen_roughness_map);
  }

  void read_iridescence(const Json& json) {
    factor(json["iridescenceFactor"], &Material::iridescence);
    factor(json["iridescenceIor"], &Material::iridescence_ior);
    factor(json["iridescenceThicknessMinimum"], &Material::iridescence_thickness_min);
    factor(json["iridescenceThicknessMaximum"], &Material::iridescence_thickness_max);
    map(json["iridescenceTexture"], &Material::iridescence_map);
    map(json["iridescenceThicknessTexture"], &Material::iridescence_thickness_map);
  }

  void read_anisotropy(const Json& json) {
    factor(json["anisotropyStrength"], &Material::anisotropy);
    factor(json["anisotropyRotation"], &Material::anisotropy_rotation);
    map(json["anisotropyTexture"], &Material::anisotropy_map);
  }

  void read_diffuse_transmission(const Json& json) {
    factor(json["diffuseTransmissionFactor"], &Material::diffuse_transmission);
    factor(json["diffuseTransmissionColorFactor"], &Material::diffuse_transmission_color);
    map(json["diffuseTransmissionTexture"], &Material::diffuse_transmission_map);
    map(json["diffuseTransmissionColorTexture"], &Material::diffuse_transmission_color_map);
  }

  // A mesh has two sets of coordinates. A higher set that a map uses takes the place of one that none does.
  void assign_uv_sets() {
    std::array<bool, 2> taken{};
    for (const auto& [field, texture] : draft_.maps) {
      if (const int set = (material_.*field).uv_set; set < 2) taken[set] = true;
    }
    for (const auto& [field, texture] : draft_.maps) {
      int& set = (material_.*field).uv_set;
      auto slot = std::ranges::find(draft_.uv_sets, set) - draft_.uv_sets.begin();
      if (slot == 2) slot = std::ranges::find(taken, false) - taken.begin();
      if (slot == 2) {
        file_.warn_once("a material uses more than two sets of texture coordinates; the others read the first");
        slot = 0;
      } else {
        taken[slot] = true;
        draft_.uv_sets[slot] = set;
      }
      set = static_cast<int>(slot);
    }
  }

  File& file_;
  Textures& textures_;
  Draft draft_;
  Material& material_ = draft_.material;
};

Texture roughness_from_gloss(Texture texture, float glossiness) {
  const std::span<std::uint8_t> texels = texture.image.values<std::uint8_t>();
  for (std::size_t i = 0; i < texels.size(); i += 4) {
    texels[i + 1] = static_cast<std::uint8_t>(255 - std::lround(glossiness * static_cast<float>(texels[i + 3])));
  }
  return texture;
}

/// A normal map of two channels, as KTX2 files may have, leaves Z to follow from X and Y.
bool lacks_z(const Texture& normals) {
  const std::span<const std::uint8_t> texels = normals.image.values<std::uint8_t>();
  bool has_xy = false;
  for (std::size_t i = 0; i < texels.size(); i += 4) {
    if (texels[i + 2] != 0) return false;
    has_xy = has_xy || texels[i] != 0 || texels[i + 1] != 0;
  }
  return has_xy;
}

Texture with_z(Texture normals) {
  const std::span<std::uint8_t> texels = normals.image.values<std::uint8_t>();
  for (std::size_t i = 0; i < texels.size(); i += 4) {
    const vec2 xy = vec2(texels[i], texels[i + 1]) / 127.5f - 1.0f;
    texels[i + 2] = static_cast<std::uint8_t>(128 + 127.5f * std::sqrt(std::max(1 - glm::dot(xy, xy), 0.0f)));
  }
  return normals;
}

}  // namespace

bool is_material_extension(std::string_view name) {
  return std::ranges::count(material_extensions, name) > 0;
}

std::map<std::size_t, ReadMaterial> read_materials(File& file, const std::set<std::size_t>& used, Scene& scene,
                                                   Model& model) {
  const Json list = file.root()["materials"];
  Textures textures(file);
  std::map<std::size_t, Draft> drafts;
  for (const std::size_t index : used) {
    drafts[index] =
        index == default_material ? Draft{} : MaterialReader(file, textures).read_material(list.item(index));
  }

  const auto add = [&](Texture texture) { return model.own_textures.emplace_back(scene.add(std::move(texture))); };
  std::vector<TextureId> ids;
  for (Texture& texture : textures.decode())
    ids.push_back(texture.image.channels() ? add(std::move(texture)) : TextureId{});

  std::map<std::pair<std::uint32_t, float>, TextureId> roughness_textures;
  std::map<std::uint32_t, TextureId> normal_textures;
  std::map<std::size_t, ReadMaterial> materials;
  for (auto& [index, draft] : drafts) {
    Material& material = draft.material;
    for (const auto& [field, place] : draft.maps) {
      (material.*field).texture = ids[place];
      // Without its map, an emitter would glow all over.
      if (field == &Material::emission_map && !ids[place]) material.emission = {};
    }
    for (TextureId* normals : {&material.normal_map.texture, &material.clearcoat_normal_map.texture}) {
      if (!*normals) continue;
      TextureId& whole = normal_textures[normals->index];
      if (!whole) whole = lacks_z(scene.get(*normals)) ? add(with_z(scene.get(*normals))) : *normals;
      *normals = whole;
    }
    if (const TextureId gloss = material.specular_color_map.texture; gloss && draft.glossiness) {
      TextureId& roughness = roughness_textures[{gloss.index, *draft.glossiness}];
      if (!roughness) roughness = add(roughness_from_gloss(scene.get(gloss), *draft.glossiness));
      material.metallic_roughness_map = material.specular_color_map;
      material.metallic_roughness_map.texture = roughness;
      material.roughness = 1;
    }
    const Json place = index == default_material ? list : list.item(index);
    materials[index] = {model.own_materials.emplace_back(place.at_place([&] { return scene.add(material); })),
                        draft.uv_sets, std::move(draft.places)};
  }
  return materials;
}

}  // namespace rushlight::gltf
