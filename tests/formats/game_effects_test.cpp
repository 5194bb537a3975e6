// Tints, masks, decals and billboards in scene files.
#include "gltf_sample.hpp"
#include "scene/scene_data.hpp"

namespace rushlight {
namespace {

TEST(GameEffectsInFiles, TheyAreReadAndSaved) {
  const ScratchFolder folder;
  const std::filesystem::path sample = path_from_utf8(PROJECT_FOLDER) / "tests/formats/samples/game-effects.json";
  save_scene(load_scene(sample), folder / "saved.json");
  for (const std::filesystem::path& file : {sample, folder / "saved.json"}) {
    const Scene scene = load_scene(file);
    EXPECT_EQ(scene.get(scene.find("wall")).tint, (Color{1, 0.5f, 0.25f}));
    EXPECT_EQ(scene.get(scene.find("wall")).layers, 6u);
    EXPECT_EQ(std::get<PointLight>(scene.get(scene.lights().at(0))).layer_mask, 2u);
    EXPECT_EQ(scene.get(scene.cameras().at(0)).layer_mask, 12u);

    const Decal& decal = scene.get(scene.decals().at(0));
    EXPECT_TRUE(scene.get(decal.material).base_color_map.texture);
    EXPECT_EQ(
        std::tuple(decal.position, decal.normal, decal.up, decal.size.y, decal.depth, decal.layer_mask, decal.parent),
        std::tuple(Point{0.5, 0, 0.5}, Vec3{0, 0, 1}, Vec3{1, 1, 0}, 0.2f, 0.3f, 4u, scene.find("wall")));

    const auto& [set, values] = SceneData::of(scene).billboards[scene.billboards().at(0)];
    EXPECT_TRUE(set.texture && set.additive);
    EXPECT_EQ(
        std::tuple(set.size, set.color, set.opacity, set.emission, set.softness, set.columns, set.rows, set.layers),
        std::tuple(0.5f, Color{1, 1, 0}, 0.5f, Color{1, 2, 3}, 2.0f, 2, 4, 8u));
    EXPECT_EQ(values->bounds.max, dvec3(1, 1, 0));
    EXPECT_EQ(values->floats.size(), 2u * (4 * 3 + 4));
    EXPECT_EQ(values->of(BillboardValues::emissions)[3], 9);
    EXPECT_FLOAT_EQ(values->of(BillboardValues::rotations)[1], pi / 2);
    EXPECT_EQ(values->of(BillboardValues::frames)[1], 7);
  }
}

TEST(GameEffectsInFiles, AMistakeIsNamedWithItsPlace) {
  const std::array<std::string, 2> mistakes[]{
      {R"("objects": [{"tint": [2, 1, 1]}])", "objects[0].tint"},
      {R"("lights": [{"type": "point", "layer_mask": 256}])", "lights[0].layer_mask"},
      {R"("decals": [{}])", "decals[0].material"},
      {R"("decals": [{"material": {}, "normal": [0, 0, 0]}])", "decals[0].normal"},
      {R"("billboards": [{"positions": [[0, 0, 0]], "sizes": [1, 2]}])", "billboards[0].sizes: has 2 values for 1"},
      {R"("billboards": [{"positions": [[0, 0, 0]], "opacities": [2]}])", "billboards[0].opacities[0]"}};
  const ScratchFolder folder;
  for (const auto& [text, message] : mistakes) {
    const std::filesystem::path file = folder.write("a.json", R"({"rushlight": 1, )" + text + "}");
    EXPECT_TRUE(fails_with("a.json: " + message, [&] { load_scene(file); }));
  }
}

}  // namespace
}  // namespace rushlight
