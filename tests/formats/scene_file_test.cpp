#include <set>

#include "formats/reading/json.hpp"
#include "gltf_sample.hpp"
#include "scene/scene_data.hpp"

namespace rushlight {
namespace {

const std::filesystem::path project = path_from_utf8(PROJECT_FOLDER);
const std::filesystem::path version_1 = project / "tests/formats/samples/version-1.json";

Scene load_text(const std::string& members) {
  const ScratchFolder folder;
  return load_scene(folder.write("street.json", R"({"rushlight": 1, )" + members + "}"));
}

TEST(SceneFile, VersionOneMeansWhatItAlwaysDid) {
  Scene scene = load_scene(version_1);
  std::map<std::uint32_t, ObjectId> numbered;
  SceneData::of(scene).objects.for_each(
      [&](ObjectId id, const ObjectRecord& record) { numbered[record.object.id] = id; });
  ASSERT_EQ(numbered.size(), 8u);
  EXPECT_EQ(scene.get(scene.get(numbered.at(70)).material).attenuation_distance, 2);
  EXPECT_TRUE(is_near(place_of(scene, numbered.at(5), {1, 1, 0}), {2 + std::cos(pi / 6), 0.75, -0.5}));
  const Material& tiles = scene.get(scene.get(numbered.at(1)).material);
  EXPECT_EQ(tiles.base_color, (Color{1, 1, 1}));
  EXPECT_FLOAT_EQ(tiles.base_color_map.rotation, pi / 4);
  EXPECT_EQ(scene.get(tiles.base_color_map.texture).wrap_v, Wrap::mirror);

  scene.set_time(1.25);  // An eighth of a turn into the second lap.
  EXPECT_TRUE(is_near(place_of(scene, numbered.at(3), {1, 0, 0}), {1.2 * std::sqrt(0.5), 1.4, -1.2 * std::sqrt(0.5)}));
  EXPECT_EQ(scene.get(numbered.at(3)).cast_shadows, CastShadows::dynamic_caster);

  ASSERT_EQ(scene.lights().size(), 5u);
  for (std::size_t kind = 0; kind < 5; ++kind) EXPECT_EQ(scene.get(scene.lights()[kind]).index(), kind);
  EXPECT_FLOAT_EQ(std::get<SpotLight>(scene.get(scene.lights()[1])).outer_angle, pi / 6);
  EXPECT_EQ(scene.get(std::get<PointLight>(scene.get(scene.lights()[0])).profile).peak(), 1200);
  EXPECT_EQ(scene.get(scene.fogs().at(0)).density, 0.5f);
  for (std::size_t kind = 0; kind < 4; ++kind) EXPECT_EQ(scene.get(scene.cameras().at(kind)).lens.index(), kind);
  EXPECT_TRUE(is_near(to_glm(scene.get(scene.cameras()[1]).rotation * Vec3{0, 0, -1}), {0, -1, 0}));
  EXPECT_EQ(scene.settings().get("environment.color"), "0.1,0.1,0.15");
  EXPECT_EQ(scene.settings().get("shadows.cache"), "off");
}

/// The keys of all objects in a document, or only of those that are the value of `under`.
void collect_keys(const Json& json, std::string_view under, std::set<std::string>& keys) {
  if (json.is_array()) {
    for (const Json& item : json.items()) collect_keys(item, under, keys);
  }
  if (!json.is_object() || json.key() == "settings") return;
  for (const Json& member : json.members()) {
    if (under.empty() ? json.key() != "materials" && json.key() != "meshes" : json.key() == under)
      keys.emplace(member.key());
    collect_keys(member, under, keys);
  }
}

TEST(SceneFile, TheSchemaAndTheSampleHaveTheSameKeys) {
  std::set<std::string> declared, used;
  collect_keys(JsonDocument(read_file(project / "docs/scene.schema.json")).root(), "properties", declared);
  collect_keys(JsonDocument(read_file(version_1)).root(), "", used);
  for (const char* more : {"game-effects.json", "shader.json"})
    collect_keys(JsonDocument(read_file(version_1.parent_path() / more)).root(), "", used);
  for (const MapSlot& slot : material_maps) used.emplace(slot.name);
  EXPECT_EQ(declared, used);
}

TEST(SceneFile, AModelLoadsOnceAndPathsStartAtTheFile) {
  const GltfSample sample;
  sample.save();
  const Scene scene = load_scene(
      sample.folder.write("scenes/a.json", "\xEF\xBB\xBF/* two */ {\"rushlight\": 1,\r\n" + std::string(R"(// of a kind
      "objects": [{"model": "..\\Sample.gltf"}, {"model": "../sample.gltf", "position": [0, 0, 3]}],
      "settings": {"environment.map": "sky.hdr"}})")));
  EXPECT_EQ(scene.meshes().size(), 1u);
  EXPECT_EQ(scene.bounds()->max, (Point{1, 1, 3}));
  EXPECT_EQ(scene.settings().get("environment.map"), to_utf8(sample.folder / "scenes/sky.hdr"));
}

TEST(SceneFile, AMistakeIsNamedWithItsPlace) {
  const std::vector<std::array<std::string, 2>> mistakes{
      {R"("ligths": [])", R"(unknown key "ligths"; did you mean "lights"?)"},
      {R"("lights": [{"type": "point", "rnage": 2}])", R"(lights[0]: unknown key "rnage"; did you mean "range"?)"},
      {R"("lights": [{"type": "point", "range": -2}])", "lights[0].range: must be above 0, got -2"},
      {R"("lights": [{"type": "point", "range": "far"}])", R"(lights[0].range: must be a number, got "far")"},
      {R"("lights": [{"type": "point", "range": 1, "range": 2}])", "lights[0].range: is given twice"},
      {R"("lights": [{"type": "point", "range": 2,5}])", "line 1, column 58: a number follows a comma; write decimals"},
      {R"("lights": [{"type": "point", "position": [0,5, 1, 2]}])",
       "lights[0].position: must be a list of 3 numbers, got 4"},
      {R"("lights": [{"type": "point"},])", "line 1, column 47: remove the comma"},
      {R"("\u001b[2J": 0)", R"(unknown key "\x1b[2J")"},
      {R"("lights": [{}])", "lights[0].type: is missing"},
      {R"("objects": [{"shape": "shpere"}])", R"(objects[0].shape: unknown value "shpere"; did you mean "sphere"?)"},
      {R"("objects": [{"rotation": [0, 22,5, 0]}])", "objects[0].rotation: must be three angles in degrees"},
      {R"("objects": [{"material": "gold"}])", R"(objects[0].material: no material is named "gold")"},
      {R"("objects": [{"name": "a", "parent": "a"}])", "objects[0]: is its own ancestor"},
      {R"("objects": [{"model": "absent.glb"}])", "objects[0].model: "},
      {R"("objects": [{"model": "street.json"}])", "objects[0].model: "},
      {R"("cameras": [{"eye": [1, 1, 1], "target": [1, 1, 1]}])", "cameras[0].target: must not be where the eye is"},
      {R"("settings": {"tonemapp": "agx"})", R"(settings: unknown setting "tonemapp"; did you mean "tonemap"?)"},
      {R"("settings": {"exposure": "1,5"})", "settings.exposure: must be auto or an EV100"}};
  for (const auto& [text, message] : mistakes) {
    EXPECT_TRUE(fails_with("street.json: " + message, [&members = text] { load_text(members); }));
  }
}

TEST(SceneFile, ShapesPastTheLimitAreRefused) {
  std::string objects = R"("objects": [{})";
  for (int i = 1; i < 4; ++i) objects += fmt::format(R"(, {{"shape": "sphere", "segments": 4096, "radius": {}}})", i);
  EXPECT_TRUE(fails_with("the limit is 33554432 triangles", [&] { load_text(objects + "]"); }));
}

TEST(SceneFile, ALaterVersionIsRefused) {
  const ScratchFolder folder;
  EXPECT_TRUE(fails_with("is version 2", [&] { load_scene(folder.write("a.json", R"({"rushlight": 2, "new": 1})")); }));
}

}  // namespace
}  // namespace rushlight
