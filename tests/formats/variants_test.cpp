#include "model_sample.hpp"

namespace rushlight {
namespace {

/// The flag is red, or green as "Sea green", or blue as "Navy". A clip changes the green material.
class Variants : public ModelSample {
 protected:
  Variants() : model(load_model(scene, flag)), copy(scene.place(model)) {}

  std::string cloth_of(ObjectId root) const { return scene.get(scene.get(scene.find("flag", root)).material).name; }

  const std::string flag = PROJECT_FOLDER "/tests/formats/samples/flag.gltf";
  ModelId model;
  ObjectId copy;
};

TEST_F(Variants, EachCopyHasItsOwn) {
  EXPECT_EQ(scene.variants(model), (std::vector<std::string>{"Sea green", "Navy"}));
  const ObjectId other = scene.place(model, {.variant = "Navy"});
  EXPECT_TRUE(cloth_of(copy) == "red" && scene.variant(copy).empty());
  EXPECT_TRUE(cloth_of(other) == "blue" && scene.variant(other) == "Navy");
  scene.set_variant(copy, "Sea green");
  scene.set_variant(other, "");
  EXPECT_TRUE(cloth_of(copy) == "green" && cloth_of(other) == "red");
  EXPECT_TRUE(log.messages.empty());
}

TEST_F(Variants, AnUnknownNameListsAllAndChangesNothing) {
  const std::size_t objects = scene.objects().size();
  const char* message = R"(variant: the model has no variant "navy"; it has "Sea green", "Navy")";
  EXPECT_TRUE(fails_with(message, [&] { scene.place(model, {.variant = "navy"}); }));
  EXPECT_TRUE(fails_with(message, [&] { scene.set_variant(copy, "navy"); }));
  EXPECT_TRUE(scene.objects().size() == objects && cloth_of(copy) == "red");
  EXPECT_TRUE(fails_with("not a copy", [&] { scene.set_variant(scene.find("flag"), "Navy"); }));
}

TEST_F(Variants, TheUsersMaterialStaysUntilItIsTakenOff) {
  Object root = scene.get(copy);
  root.material = scene.add(Material{.name = "clay"});
  scene.set(copy, root);
  scene.set_variant(copy, "Navy");
  EXPECT_EQ(cloth_of(copy), "clay");
  root.material = {};
  scene.set(copy, root);
  EXPECT_EQ(cloth_of(copy), "blue");

  Object part = scene.get(scene.find("flag"));
  part.material = scene.add(Material{.name = "silk"});
  scene.set(scene.find("flag"), part);
  scene.set_variant(copy, "Sea green");
  EXPECT_EQ(cloth_of(copy), "silk");
}

TEST_F(Variants, ASceneFileKeepsIt) {
  scene.set_variant(copy, "Sea green");
  scene.set_time(0.5);
  save_scene(scene, folder / "saved.json");
  scene = load_scene(folder / "saved.json");
  ASSERT_EQ(scene.copies().size(), 1u);
  EXPECT_EQ(scene.variant(scene.copies()[0]), "Sea green");
  EXPECT_EQ(scene.get(scene.get(scene.find("flag")).material).roughness, 0.75f);
  EXPECT_TRUE(fails_with("objects[0].variant: the model has no variant \"Pink\"", [&] {
    load("a.json", fmt::format(R"({{"rushlight": 1, "objects": [{{"model": "{}", "variant": "Pink"}}]}})",
                               to_utf8(std::filesystem::absolute(flag))));
  }));
}

TEST_F(Variants, TheirMaterialsGoWithTheModel) {
  scene.set_variant(copy, "Sea green");
  scene.remove(copy);
  scene.remove(model);
  EXPECT_TRUE(scene.materials().empty() && scene.meshes().empty());
}

TEST_F(Variants, AMaterialGetsTheUvSetThatItNamesAndNamesDiffer) {
  GltfSample sample;
  sample.floats("VEC2", {0, 0, 1, 0, 0, 1});
  sample.floats("VEC2", {7, 0, 1, 0, 0, 1});
  write_image(sample.folder / "a.png", Image({1, 1}, 4, PixelType::uint8));
  sample.members["images"] = R"([{"uri": "a.png"}])";
  sample.members["textures"] = R"([{"source": 0}])";
  sample.members["materials"] = R"([{"occlusionTexture": {"index": 0, "texCoord": 2}}])";
  sample.members["extensions"] = R"({"KHR_materials_variants": {"variants": [{"name": "a"}, {"name": "a"}, {}]}})";
  const auto map_to = [&](int variant) {
    sample.primitive(fmt::format(R"("attributes": {{"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_2": 2}}, "extensions":
        {{"KHR_materials_variants": {{"mappings": [{{"material": 0, "variants": [{}]}}]}}}})",
                                 variant));
  };
  map_to(1);
  scene = sample.load();
  EXPECT_EQ(scene.variants(scene.models()[0]), (std::vector<std::string>{"a", "a.1", "2"}));
  scene.set_variant(scene.copies()[0], "a.1");
  EXPECT_EQ(mesh().uvs[material().occlusion_map.uv_set][0].x, 7);
  scene.set_variant(scene.copies()[0], "a");
  EXPECT_TRUE(mesh().uvs[0][0].x == 0 && !material().occlusion_map.texture);
  map_to(3);
  EXPECT_TRUE(fails_with("variants[0]: index 3 is out of range: the file has 3 variants", [&] { sample.load(); }));
}

}  // namespace
}  // namespace rushlight
