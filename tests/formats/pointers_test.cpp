// KHR_animation_pointer.
#include "model_sample.hpp"
#include "scene/own_light.hpp"

namespace rushlight {
namespace {

/// A node with a textured triangle, two morph targets, a spot light and a camera. Its one clip runs from 0 s to 2 s.
class AnimationPointer : public ModelSample {
 protected:
  AnimationPointer() {
    sample.floats("SCALAR", {0, 2});
    write_image(sample.folder / "a.png", Image({1, 1}, 4, PixelType::uint8));
    sample.primitive(R"("attributes": {"POSITION": 0}, "material": 0, "targets": [{"POSITION": 0}, {"POSITION": 0}])");
    sample.members["extensionsUsed"] = sample.members["extensionsRequired"] = R"(["KHR_animation_pointer"])";
    sample.members["nodes"] = R"([{"mesh": 0, "name": "it", "camera": 0, "weights": [0.125, 0],
                                   "extensions": {"KHR_lights_punctual": {"light": 0}}}])";
    sample.members["extensions"] = R"({"KHR_lights_punctual": {"lights": [{"type": "spot", "range": 9, "spot": {}}]}})";
    sample.members["cameras"] = R"([{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}])";
    sample.members["images"] = R"([{"uri": "a.png"}])";
    sample.members["textures"] = R"([{"source": 0}])";
    sample.members["materials"] = R"([{"name": "paint", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
        "normalTexture": {"index": 0}, "emissiveTexture": {"index": 0},
        "extensions": {"KHR_materials_sheen": {}, "KHR_materials_emissive_strength": {}}}])";
  }

  /// From the first half of the values to the second.
  void animate(const std::string& pointer, const std::vector<float>& values, std::size_t width = 0) {
    if (width == 0) width = values.size() / 2;
    sample.floats(width == 1 ? "SCALAR" : fmt::format("VEC{}", width), values);
    const char* comma = count_ == 0 ? "" : ", ";
    channels_ += fmt::format(R"({}{{"sampler": {}, "target": {{"path": "pointer", "extensions":
        {{"KHR_animation_pointer": {{"pointer": "{}"}}}}}}}})",
                             comma, count_, pointer);
    samplers_ += fmt::format(R"({}{{"input": 1, "output": {}}})", comma, 2 + count_);
    ++count_;
    sample.members["animations"] = fmt::format(R"([{{"channels": [{}], "samplers": [{}]}}])", channels_, samplers_);
  }

  void load_at(double seconds) {
    scene = sample.load();
    scene.set_time(seconds);
  }

  const SpotLight& spot() const { return std::get<SpotLight>(scene.get(scene.lights().at(0))); }

  const std::string light = "/extensions/KHR_lights_punctual/lights/0/";
  GltfSample sample;

 private:
  std::string channels_, samplers_;
  int count_ = 0;
};

TEST_F(AnimationPointer, MovesHidesAndMorphsNodes) {
  animate("/nodes/0/translation", {0, 0, 0, 4, 0, 0});
  animate("/nodes/0/weights/1", {0, 1});
  animate("/nodes/0/extensions/KHR_node_visibility/visible", {1, 0});
  load_at(0.5);
  EXPECT_TRUE(is_near(place_of(scene, scene.find("it")), {1, 0, 0}));
  EXPECT_EQ(SceneData::of(scene).objects[scene.find("it")].pose->morph_weights, (std::vector{0.125f, 0.25f}));
  EXPECT_TRUE(scene.bounds());
  scene.set_time(2);
  EXPECT_FALSE(scene.bounds());
  EXPECT_TRUE(log.messages.empty());
}

TEST_F(AnimationPointer, ChangesFactorsAndTextureTransforms) {
  animate("/materials/0/pbrMetallicRoughness/baseColorFactor", {0, 0, 0, 0, 1, 0.5f, 0.25f, 1});
  animate("/materials/0/pbrMetallicRoughness/metallicFactor", {0, 0.5f});
  animate("/materials/0/extensions/KHR_materials_sheen/sheenColorFactor", {0, 0, 0, 1, 0, 0.5f});
  animate("/materials/0/normalTexture/scale", {0, 6});
  animate("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset", {0, 0, 2, 4});
  animate("/materials/0/normalTexture/extensions/KHR_texture_transform/rotation", {0, 3});
  load_at(1);
  EXPECT_TRUE(material().base_color == (Color{0.5f, 0.25f, 0.125f}) && material().alpha == 0.5f);
  EXPECT_TRUE(material().metallic == 0.25f && material().roughness == 1);
  EXPECT_TRUE(material().sheen_color == (Color{0.5f, 0, 0.25f}) && material().normal_scale == 3);
  EXPECT_TRUE(material().base_color_map.offset == (Vec2{1, 2}) && material().base_color_map.rotation == 0);
  EXPECT_TRUE(material().normal_map.offset == Vec2{} && material().normal_map.rotation == 1.5f);
  EXPECT_TRUE(log.messages.empty());
}

TEST_F(AnimationPointer, EmissionIsItsFactorTimesItsStrengthAndKeepsItsMap) {
  animate("/materials/0/emissiveFactor", {0, 0, 0, 1, 0.5f, 0});
  animate("/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength", {0, 8});
  load_at(1);
  EXPECT_EQ(material().emission, (Color{2, 1, 0}));
  EXPECT_TRUE(material().emission_map.texture);
}

TEST_F(AnimationPointer, ChangesLightsAndCameras) {
  animate(light + "intensity", {0, 10});
  animate(light + "color", {1, 1, 1, 0, 0, 1});
  animate(light + "range", {2, 4});
  animate(light + "spot/innerConeAngle", {1, 1});
  animate(light + "spot/outerConeAngle", {1, 1.5f});
  animate("/cameras/0/perspective/yfov", {0.5f, 1});
  load_at(1);
  EXPECT_TRUE(spot().intensity == 5 && spot().color == (Color{0.5f, 0.5f, 1}) && spot().range == 3);
  EXPECT_TRUE(spot().inner_angle == 1 && spot().outer_angle == 1.25f);
  const auto lens = std::get<Perspective>(scene.get(scene.cameras().at(0)).lens);
  EXPECT_TRUE(lens.vertical_fov == 0.75f && lens.near_plane == 0.1f);
  scene.remove(scene.lights()[0]);
  scene.remove(scene.cameras()[0]);
  EXPECT_NO_THROW(scene.set_time(2));
}

TEST_F(AnimationPointer, ValuesOutOfRangeAreClamped) {
  animate("/materials/0/pbrMetallicRoughness/roughnessFactor", {7, 7});
  animate(light + "intensity", {-1, -1});
  animate(light + "spot/innerConeAngle", {3, 3});
  animate("/cameras/0/perspective/yfov", {9, 9});
  load_at(1);
  EXPECT_TRUE(material().roughness == 1 && spot().intensity == 0 && spot().inner_angle == spot().outer_angle);
  EXPECT_EQ(std::get<Perspective>(scene.get(scene.cameras().at(0)).lens).vertical_fov, radians(179));
}

TEST_F(AnimationPointer, EachCopyPlaysItsOwnClipAndBlendsWithTheRest) {
  animate("/materials/0/pbrMetallicRoughness/roughnessFactor", {0, 0.5f});
  load_at(1);
  const std::size_t materials = scene.materials().size();
  const ObjectId other = scene.place(scene.models()[0], {.animation = {{{.clip = "0", .time = 1, .weight = 0.5f}}}});
  EXPECT_TRUE(material(0).roughness == 0.25f && material(1).roughness == 0.75f);
  scene.play(other, {});
  EXPECT_TRUE(material(0).roughness == 0.25f && material(1).roughness == 1);
  scene.remove(other);
  EXPECT_EQ(scene.materials().size(), materials);
}

TEST_F(AnimationPointer, PlayingIsNoEditOfTheModel) {
  animate(light + "intensity", {0, 10});
  animate("/materials/0/emissiveFactor", {0, 0, 0, 1, 1, 1});
  sample.members["nodes"] = R"([{"mesh": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}])";
  load_at(1);
  EXPECT_FALSE(lights_itself(SceneData::of(scene))) << "it would lose the studio";
  save_scene(scene, sample.folder / "saved.json");
  scene = load_scene(sample.folder / "saved.json");
  scene.set_time(0.5);
  EXPECT_TRUE(spot().intensity == 7.5f && material().emission == (Color{0.75f, 0.75f, 0.75f}));
  EXPECT_TRUE(log.messages.empty());
}

TEST_F(AnimationPointer, OneThatCannotBeFollowedGetsAWarningAndTheRestPlay) {
  const std::vector<std::array<std::string, 2>> faults{
      {"/materials/1/alphaCutoff", "index 1 is out of range"},
      {"/materials/0/extensions/KHR_materials_ior/ior", "the file has no object \"KHR_materials_ior\""},
      {"/materials/0/doubleSided", "it names nothing"},
      {"/nodes/0/weights/2", "index 2 is out of range"},
      {"/cameras/0/orthographic/ymag", "it names nothing"},
      {"nodes", "it names nothing"},
      {"/nodes/0/scale", "animations[0].samplers[6].output"}};
  for (const auto& [pointer, cause] : faults) animate(pointer, {0, 1});
  animate("/nodes/0/weights", {0, 0, 1, 0.5f}, /*width=*/1);
  load_at(1);
  for (const auto& [pointer, cause] : faults)
    EXPECT_TRUE(warned_of("skipped the animation of " + pointer + ": " + cause));
  EXPECT_EQ(SceneData::of(scene).objects[scene.find("it")].pose->morph_weights, (std::vector{0.5f, 0.25f}));
}

}  // namespace
}  // namespace rushlight
