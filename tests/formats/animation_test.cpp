#include "gltf_sample.hpp"
#include "scene/deform.hpp"

namespace rushlight {
namespace {

/// Adds a clip that drives node 0 with the accessor that is added here. Accessor 1 must hold the times.
void add_clip(GltfSample& sample, const char* name, const char* path, const char* interpolation, int output,
              const std::vector<float>& values) {
  const std::string_view property = path;
  sample.floats(property == "rotation" ? "VEC4" : property == "weights" ? "SCALAR" : "VEC3", values);
  sample.append("animations", fmt::format(R"({{"name": "{}", "channels": [{{"sampler": 0, "target":
      {{"node": 0, "path": "{}"}}}}], "samplers": [{{"input": 1, "output": {}, "interpolation": "{}"}}]}})",
                                          name, path, output, interpolation));
}

/// Each clip runs from 1 s to 3 s.
class Animation : public testing::Test {
 protected:
  Animation() {
    sample.floats("SCALAR", {1, 3});
    add_clip(sample, "walk", "translation", "LINEAR", 2, {0, 0, 0, 4, 0, 0});
    add_clip(sample, "hop", "translation", "STEP", 3, {0, 2, 0, 0, 6, 0});
    // x = (t - 1)³, whose slope is 0 at the start and 12 at the end.
    add_clip(sample, "dash", "translation", "CUBICSPLINE", 4, {9, 9, 9, 0, 0, 0, 0, 0, 0, 12, 0, 0, 8, 0, 0, 9, 9, 9});
    // 120° about Z, written with the sign that leads the long way round.
    add_clip(sample, "turn", "rotation", "LINEAR", 5, {0, 0, 0, 1, 0, 0, -0.8660254f, -0.5f});
    model = load_model(scene, sample.save());
    copy = scene.place(model);
  }

  dvec3 at(double time, dvec3 point = dvec3(0)) {
    scene.set_time(time);
    return place_of(scene, scene.find("it", copy), point);
  }

  GltfSample sample;
  Scene scene;
  ModelId model;
  ObjectId copy;
};

TEST_F(Animation, TheFirstClipPlaysAndHoldsItsEnds) {
  EXPECT_EQ(scene.clips(model).at(0).duration, 3);
  EXPECT_TRUE(is_near(at(0), {0, 0, 0}));
  EXPECT_TRUE(is_near(at(1.5), {1, 0, 0}));
  EXPECT_TRUE(is_near(at(100), {4, 0, 0}));
  EXPECT_EQ(scene.get(scene.find("it")).cast_shadows, CastShadows::dynamic_caster);
}

TEST_F(Animation, AHeldPoseLogsNoChange) {
  ChangeCursor cursor;
  at(5);
  SceneData::of(scene).objects.for_each_change(cursor, [](std::uint32_t, const ObjectRecord*) {});
  at(6);
  EXPECT_FALSE(SceneData::of(scene).objects.changed_since(cursor));
}

TEST_F(Animation, StepCubicAndSphericalKeys) {
  scene.play(copy, {{"hop"}});
  EXPECT_TRUE(is_near(at(2.999), {0, 2, 0}));
  EXPECT_TRUE(is_near(at(3), {0, 6, 0}));
  scene.play(copy, {{"dash"}});
  EXPECT_TRUE(is_near(at(2.5), {1.5 * 1.5 * 1.5, 0, 0}));
  scene.play(copy, {{"3"}});
  EXPECT_TRUE(is_near(at(1.5, {1, 0, 0}), {std::cos(pi / 6), 0.5, 0}));
}

TEST_F(Animation, ClipsBlendByWeightAndTheRestPoseFillsIn) {
  scene.play(copy, {{.clip = "walk", .weight = 3}, {.clip = "hop", .weight = 1}});
  EXPECT_TRUE(is_near(at(3), {3, 1.5, 0}));
  scene.play(copy, {{.clip = "walk", .weight = 0.25f}, {.clip = "turn", .weight = 0.75f}});
  EXPECT_TRUE(is_near(at(3, {1, 0, 0}), {1, 1, 0}));
  scene.play(copy, {});
  EXPECT_TRUE(is_near(at(3, {1, 0, 0}), {1, 0, 0}));
}

TEST_F(Animation, EachCopyKeepsItsOwnTime) {
  const ObjectId other = scene.place(model, {.animation = {{{.clip = "walk", .time = 1, .speed = -2, .loop = true}}}});
  EXPECT_TRUE(is_near(at(1.25), {0.5, 0, 0}));
  EXPECT_TRUE(is_near(place_of(scene, scene.find("it", other)), {1, 0, 0}));
  EXPECT_TRUE(fails_with("did you mean \"walk\"", [&] { scene.play(other, {{"wlak"}}); }));
  EXPECT_EQ(scene.playing(other).at(0).speed, -2);
}

TEST_F(Animation, WhatHangsFromAJointGoesWithIt) {
  const LightId torch = scene.add(PointLight{.position = {0, 1, 0}, .parent = scene.find("it", copy)});
  at(2);
  EXPECT_TRUE(is_near(SceneData::of(scene).lights[torch].world.position, {2, 1, 0}));
}

dvec3 posed_corner(const Scene& scene, std::size_t corner) {
  const ObjectRecord& record = SceneData::of(scene).objects[scene.find("it")];
  return record.mesh_to_world() * to_glm(deform(scene.get(record.object.mesh), *record.pose).positions[corner]);
}

TEST(Deformation, MorphWeightsComeFromTheMeshUntilAClipDrivesThem) {
  GltfSample sample;
  sample.floats("SCALAR", {0, 1});
  add_clip(sample, "swell", "weights", "LINEAR", 2, {0, 0, 1, -2});
  sample.floats("VEC3", {0, 0, 0, 0, 0, 4, 0, 0, 0});
  sample.members["meshes"] = R"([{"weights": [0, 0.25], "primitives":
      [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}, {"POSITION": 3}]}]}])";
  Scene scene = sample.load();
  scene.set_time(0.5);
  EXPECT_TRUE(is_near(posed_corner(scene, 1), {1.5, 0, -4}));
  EXPECT_TRUE(is_near(to_glm(scene.vertices(scene.copies()[0]).at(1)), {1.5, 0, -4}));
  EXPECT_TRUE(is_near(to_glm(scene.bounds(scene.copies()[0]).value().min), {0, 0, -4}));
  EXPECT_TRUE(is_near(to_glm(scene.vertices(scene.models()[0]).at(1)), {1, 0, 1}));
  EXPECT_TRUE(is_near(to_glm(scene.bounds(scene.models()[0]).value().max), {1, 1, 1}));
  scene.play(scene.copies()[0], {});
  EXPECT_TRUE(is_near(posed_corner(scene, 1), {1, 0, 1}));
}

TEST(Deformation, ASkinFollowsItsJointsAndTheCopyButNotItsOwnNode) {
  GltfSample sample;
  sample.floats("SCALAR", {0, 1});
  add_clip(sample, "grow", "scale", "LINEAR", 2, {1, 1, 1, 3, 3, 3});
  sample.accessor<std::uint8_t>(5121, "VEC4", std::vector<std::uint8_t>(12));
  sample.accessor<std::uint8_t>(5121, "VEC4", {255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0}, R"(, "normalized": true)");
  sample.floats("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1});
  sample.primitive(R"("attributes": {"POSITION": 0, "JOINTS_0": 3, "WEIGHTS_0": 4})");
  sample.members["skins"] = R"([{"joints": [0], "inverseBindMatrices": 5}])";
  sample.members["nodes"] = R"([{"translation": [0, 1, 0]}, {"name": "it", "mesh": 0, "skin": 0, "scale": [9, 9, 9]}])";
  Scene scene = sample.load();
  EXPECT_TRUE(is_near(posed_corner(scene, 1), {1, 0, 0}));
  scene.set_time(1);
  scene.set_transform(scene.copies()[0], {{1e7, 0, 0}});
  EXPECT_TRUE(is_near(posed_corner(scene, 1), {1e7 + 3, -2, 0}));
  EXPECT_TRUE(is_near(to_glm(scene.vertices(scene.copies()[0]).at(1)), {1e7 + 3, -2, 0}));
  EXPECT_TRUE(is_near(to_glm(scene.bounds(scene.find("it")).value().max), {1e7 + 3, 1, 0}));
  EXPECT_TRUE(is_near(to_glm(scene.vertices(scene.models()[0]).at(1)), {1, 0, 0}));

  sample.members["skins"] = R"([{"joints": []}])";
  EXPECT_TRUE(fails_with("joint 0 is out of range", [&] { sample.load(); }));
}

}  // namespace
}  // namespace rushlight
