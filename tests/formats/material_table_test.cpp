// Holds everything that lists a material's fields against the material table.
#include <cstring>
#include <regex>
#include <set>

#include "formats/gltf_sample.hpp"
#include "formats/reading/json.hpp"
#include "scene/scene_data.hpp"

namespace rushlight {
namespace {

using Names = std::set<std::string>;

std::string project_text(const char* name) {
  return std::string(as_text(read_file(std::filesystem::path(PROJECT_FOLDER) / name)));
}

Names table_names() {
  Names names;
  for (const MaterialParameter& parameter : material_parameters) names.emplace(parameter.name);
  for (const MapSlot& slot : material_maps) names.emplace(slot.name);
  return names;
}

/// What a pattern's group matches, in the part of a file between two marks.
Names names_in(const char* file, const char* start, const char* end, const char* pattern) {
  const std::string text = project_text(file);
  const std::size_t first = text.find(start);
  const std::string part = text.substr(first, text.find(end, first) - first);
  const std::regex regex(pattern);
  return {std::sregex_token_iterator(part.begin(), part.end(), regex, 1), {}};
}

Names with(Names names, const Names& more) {
  names.insert(more.begin(), more.end());
  return names;
}

void change(float& value) {
  value = value > 1 ? 2 : 0.25f;
}
void change(Color& color) {
  color = {0.125f, 0.25f, 0.75f};
}
void change(bool& flag) {
  flag = !flag;
}
void change(AlphaMode& mode) {
  mode = AlphaMode::mask;
}

void change(Material& material, const MaterialParameter& parameter) {
  std::visit([&](auto member) { change(material.*member); }, parameter.member);
}

bool agree(const Material& a, const Material& b, const MaterialParameter& parameter) {
  return std::visit([&](auto member) { return a.*member == b.*member; }, parameter.member);
}

TEST(MaterialTable, ItHasTheFieldsOfTheCppCAndPythonMaterials) {
  const Names names = with(table_names(), {"name", "shader", "max_displacement"});
  EXPECT_EQ(names_in("include/rushlight/material.hpp", "struct Material {", "\n};", R"(\n  [\w:]+(?:<.*>)? (\w+))"),
            with(names, {"parameters"}));
  EXPECT_EQ(names_in("include/rushlight/c/scene.h", "struct rush_material_desc {", "}", R"((\w+)(?:\[\d\])?;)"),
            with(names, {"struct_size"}));
  EXPECT_EQ(names_in("python/rushlight/materials.py", "class Material(", "def ", R"(\n    (\w+): )"),
            with(names, {"parameters"}));
}

TEST(MaterialTable, TheManualNamesEveryRow) {
  const Names named = names_in("docs/scene-files.md", "## Materials", "## Lights", R"(`(\w+)`)");
  for (const std::string& name : table_names()) EXPECT_TRUE(named.contains(name)) << name;
}

TEST(MaterialTable, TheSchemaHasItsFieldsAndTheirRanges) {
  const JsonDocument schema(text_bytes(project_text("docs/scene.schema.json")));
  const Json definitions = schema.root()["definitions"], fields = definitions["material"]["properties"];
  Names names;
  for (const Json& field : fields.members()) names.emplace(field.key());
  EXPECT_EQ(names, with(table_names(), {"shader", "parameters", "max_displacement"}));

  for (const auto& [name, member, range, fingerprinted] : material_parameters) {
    SCOPED_TRACE(name);
    Json rule = fields[name]["allOf"] ? fields[name]["allOf"].item(0) : fields[name];
    EXPECT_EQ(static_cast<bool>(rule["$ref"]), std::holds_alternative<Color Material::*>(member));
    if (const Json link = rule["$ref"]) rule = definitions[link.string().substr(link.string().rfind('/') + 1)]["items"];
    EXPECT_EQ(rule["type"].string_or("") == "boolean", std::holds_alternative<bool Material::*>(member));
    const char* bound = range.zero == ValueRange::Zero::refused ? "exclusiveMinimum" : "minimum";
    EXPECT_EQ(rule[bound].number_or(-max_magnitude), range.zero == ValueRange::Zero::allowed ? 0 : range.low);
    EXPECT_EQ(rule["maximum"].number_or(max_magnitude), std::min(range.high, max_magnitude));
  }
}

TEST(MaterialTable, GltfSetsEveryRow) {
  GltfSample sample;
  write_image(sample.folder / "a.png", Image({1, 1}, 4, PixelType::uint8));
  sample.members["images"] = R"([{"uri": "a.png"}])";
  sample.members["textures"] = R"([{"source": 0}])";
  sample.members["materials"] = R"([{
    "pbrMetallicRoughness": {"baseColorFactor": [0.125, 0.25, 0.75, 0.25], "metallicFactor": 0.25,
      "roughnessFactor": 0.25, "baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 0}},
    "normalTexture": {"index": 0, "scale": 0.25}, "occlusionTexture": {"index": 0, "strength": 0.25},
    "emissiveFactor": [0.125, 0.25, 0.75], "emissiveTexture": {"index": 0},
    "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
    "extensions": {
      "KHR_materials_unlit": {},
      "KHR_materials_ior": {"ior": 2},
      "KHR_materials_dispersion": {"dispersion": 0.25},
      "KHR_materials_sheen": {"sheenColorFactor": [0.125, 0.25, 0.75], "sheenRoughnessFactor": 0.25,
        "sheenColorTexture": {"index": 0}, "sheenRoughnessTexture": {"index": 0}},
      "KHR_materials_iridescence": {"iridescenceFactor": 0.25, "iridescenceIor": 2, "iridescenceTexture": {"index": 0},
        "iridescenceThicknessMinimum": 2, "iridescenceThicknessMaximum": 2,
        "iridescenceThicknessTexture": {"index": 0}},
      "KHR_materials_anisotropy": {"anisotropyStrength": 0.25, "anisotropyRotation": 0.25,
        "anisotropyTexture": {"index": 0}},
      "KHR_materials_diffuse_transmission": {"diffuseTransmissionFactor": 0.25,
        "diffuseTransmissionColorFactor": [0.125, 0.25, 0.75], "diffuseTransmissionTexture": {"index": 0},
        "diffuseTransmissionColorTexture": {"index": 0}},
      "KHR_materials_specular": {"specularFactor": 0.25, "specularColorFactor": [0.125, 0.25, 0.75],
        "specularTexture": {"index": 0}, "specularColorTexture": {"index": 0}},
      "KHR_materials_transmission": {"transmissionFactor": 0.25, "transmissionTexture": {"index": 0}},
      "KHR_materials_volume": {"thicknessFactor": 0.25, "thicknessTexture": {"index": 0},
        "attenuationColor": [0.125, 0.25, 0.75], "attenuationDistance": 2},
      "KHR_materials_clearcoat": {"clearcoatFactor": 0.25, "clearcoatRoughnessFactor": 0.25,
        "clearcoatTexture": {"index": 0}, "clearcoatRoughnessTexture": {"index": 0},
        "clearcoatNormalTexture": {"index": 0, "scale": 0.25}}}}])";
  sample.primitive(R"("attributes": {"POSITION": 0}, "material": 0)");
  const WarningLog warnings;
  const Scene scene = sample.load();
  const Material read = scene.get(scene.materials().at(0));
  Material expected;
  for (const MaterialParameter& parameter : material_parameters) {
    change(expected, parameter);
    EXPECT_TRUE(agree(read, expected, parameter)) << parameter.name;
  }
  for (const MapSlot& slot : material_maps) EXPECT_TRUE((read.*slot.map).texture) << slot.name;
  for (const std::string& message : warnings.messages) EXPECT_EQ(message.find("extension"), message.npos) << message;
}

TEST(MaterialTable, EachRowAloneSurvivesASceneFile) {
  const ScratchFolder folder;
  const auto saved_and_loaded = [&](const std::function<void(Material&, TextureId)>& edit) {
    Scene scene;
    Material material;
    edit(material, scene.add(Texture{Image({1, 1}, 4, PixelType::uint8)}));
    scene.add(Object{.mesh = scene.add(Box{}), .material = scene.add(material)});
    save_scene(scene, folder / "scene.json");
    const Scene loaded = load_scene(folder / "scene.json");
    const Material read = loaded.get(loaded.materials().at(0));
    for (const MaterialParameter& row : material_parameters) EXPECT_TRUE(agree(read, material, row)) << row.name;
    for (const MapSlot& row : material_maps)
      EXPECT_EQ(!(read.*row.map).texture, !(material.*row.map).texture) << row.name;
  };
  for (const MaterialParameter& parameter : material_parameters) {
    SCOPED_TRACE(parameter.name);
    saved_and_loaded([&](Material& material, TextureId) { change(material, parameter); });
  }
  for (const MapSlot& slot : material_maps) {
    SCOPED_TRACE(slot.name);
    saved_and_loaded([&](Material& material, TextureId texture) { (material.*slot.map).texture = texture; });
  }
}

TEST(MaterialTable, EachRowReachesTheRenderersRecord) {
  Material material{.attenuation_distance = 3};
  const auto changes_record = [&](const auto& edit) {
    const optics::MaterialFactors before = to_factors(material);
    edit();
    const optics::MaterialFactors after = to_factors(material);
    return std::memcmp(&before, &after, sizeof before) != 0;
  };
  for (const MaterialParameter& row : material_parameters)
    EXPECT_TRUE(changes_record([&] { change(material, row); })) << row.name;
  for (const MapSlot& row : material_maps)
    EXPECT_TRUE(changes_record([&] { (material.*row.map).texture = {0, 1}; })) << row.name;
  // A quarter of green is left after 2 metres, and so half after each.
  EXPECT_NEAR(to_factors(material).absorption.y, std::log(2), 1e-6);
}

TEST(MaterialTable, AValueOutsideItsRangeIsRefusedByName) {
  const auto refuses = [](const char* message, const Material& material) {
    return fails_with(message, [&] { Scene().add(material); });
  };
  EXPECT_TRUE(refuses("base_color: must be from 0 to 1, got 2", {.base_color = {0, 0, 2}}));
  EXPECT_TRUE(refuses("ior: must be", {.ior = 0.5f}));
  EXPECT_TRUE(refuses("attenuation_distance: must be above 0", {.attenuation_distance = 0}));
  EXPECT_NO_THROW(Scene().add(Material{.ior = 0}));
  for (const MaterialParameter& parameter : material_parameters) {
    const auto* number = std::get_if<float Material::*>(&parameter.member);
    if (!number) continue;
    Material material;
    material.** number = std::numeric_limits<float>::quiet_NaN();
    EXPECT_TRUE(refuses(parameter.name, material));
  }
}

}  // namespace
}  // namespace rushlight
