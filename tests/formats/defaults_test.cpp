// What a model gets with no options: the studio, a framing camera, and numbers for the `id` buffer.
#include <algorithm>
#include <set>

#include "gltf_sample.hpp"
#include "scene/scene_data.hpp"
#include "view/environment.hpp"
#include "view/framing.hpp"
#include "view/projection.hpp"

namespace rushlight {
namespace {

const std::string lit_node = R"({"translation": [0, 0, 2], "extensions": {"KHR_lights_punctual": {"light": 0}}})";

Environment environment_of(const Scene& scene, EnvironmentSource&& source = {}) {
  return source.choose(SceneData::of(scene), values_of(scene.settings()));
}

bool is_in_studio(const Scene& scene) {
  return environment_of(scene).map == studio_map();
}

void give_emitter(GltfSample& sample, const std::string& more = "") {
  sample.members["materials"] = R"([{"emissiveFactor": [0, 0.01, 0])" + more + "}]";
  sample.primitive(R"("attributes": {"POSITION": 0}, "material": 0)");
}

void give_light(GltfSample& sample, const std::string& light) {
  sample.members["extensions"] = R"({"KHR_lights_punctual": {"lights": [)" + light + "]}}";
  sample.append("nodes", lit_node);
}

void give_camera(GltfSample& sample) {
  sample.members["cameras"] = R"([{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}])";
  sample.append("nodes", R"({"camera": 0})");
}

TEST(Studio, StaysOnBesideAModelsOwnLightUnlessTheModelBringsACameraToo) {
  for (const bool lamp : {false, true}) {
    GltfSample sample;
    lamp ? give_light(sample, R"({"type": "point", "intensity": 0.1})") : give_emitter(sample);
    const Environment studio = environment_of(sample.load());
    EXPECT_EQ(studio.map, studio_map());
    EXPECT_EQ(studio.scale, vec3(1));
    EXPECT_EQ(studio.exposure, 1);
    give_camera(sample);
    EXPECT_FALSE(is_in_studio(sample.load()));
  }
}

TEST(Studio, AnAllBlackMapIsNoEmitter) {
  GltfSample sample;
  give_emitter(sample, R"(, "emissiveTexture": {"index": 0})");
  give_camera(sample);
  sample.members["textures"] = R"([{"source": 0}])";
  sample.members["images"] = R"([{"uri": "black.png"}])";
  write_image(sample.folder / "black.png", Image({2, 2}, 4, PixelType::uint8));
  EXPECT_TRUE(is_in_studio(sample.load()));
}

TEST(Studio, FillsInAtHalfTheLightOfAModelsOwnSunOrLamp) {
  // The lamp is 2 m over the triangle's corner, and the square root of 4 + 2/9 from its middle.
  for (const auto& [type, lux] : {std::pair("directional", 1e4), {"point", 1e4 / (4 + 2.0 / 9)}}) {
    GltfSample sample;
    give_light(sample, fmt::format(R"({{"type": "{}", "intensity": 1e4}})", type));
    const Environment studio = environment_of(sample.load());
    EXPECT_NEAR(studio.scale.g, lux / pi / 2, 0.1);
    EXPECT_FALSE(studio.exposure);
  }
}

TEST(Studio, IsOffWhereTheUserAddsLightAndNeverSwitchesWithinASequence) {
  GltfSample sample;
  give_emitter(sample);
  const std::function<void(Scene&)> additions[] = {
      [](Scene& scene) { scene.add(PointLight{}); },
      [](Scene& scene) {
        scene.add(Object{scene.add(Box{}), scene.add(Material{.emission = {1, 0, 0}})});
      },
      [](Scene& scene) {
        scene.set(scene.materials()[0], Material{.emission = {9, 9, 9}});
      },
      [](Scene& scene) { scene.settings().set("environment.color", "1,1,1"); }};
  for (const auto& add : additions) {
    Scene scene = sample.load();
    add(scene);
    EXPECT_FALSE(is_in_studio(scene));
  }

  Scene scene = sample.load();
  EnvironmentSource source;
  StudioChoice own;
  const auto has_studio = [&](bool still) {
    if (still) own = choose_studio(SceneData::of(scene), values_of(scene.settings()));
    return source.choose(SceneData::of(scene), values_of(scene.settings()), own, still).map == studio_map();
  };
  EXPECT_TRUE(has_studio(true));
  const LightId torch = scene.add(PointLight{});
  EXPECT_TRUE(has_studio(false));
  EXPECT_FALSE(has_studio(true));
  scene.remove(torch);
  EXPECT_FALSE(has_studio(false));
}

TEST(EnvironmentMap, AChangedFileIsSeen) {
  const ScratchFolder folder;
  Scene scene;
  scene.settings().set("environment.map", to_utf8(folder / "sky.pfm"));
  EnvironmentSource source;
  for (const float luminance : {1.0f, 2.0f, 3.0f}) {
    Image sky({2, 1}, 3, PixelType::float32);
    std::ranges::fill(sky.values<float>(), luminance);
    write_image(folder / "sky.pfm", sky);
    const Environment seen = source.choose(SceneData::of(scene), values_of(scene.settings()), {}, luminance < 3);
    EXPECT_FLOAT_EQ(seen.mean_luminance, luminance);
    EXPECT_EQ(source.choose(SceneData::of(scene), values_of(scene.settings())).map, seen.map);
  }
}

/// What the picture shows of a scene's vertices, as shares of its sides.
Aabb seen_of(const Scene& scene, const Camera& camera, Size size) {
  const Projection view = make_projection(SceneData::of(scene), camera, size);
  Aabb seen;
  for (const ObjectId id : scene.objects()) {
    if (!scene.get(id).mesh || scene.get(id).transform.scale.x == 0) continue;
    for (const Vec3 corner : scene.get(scene.get(id).mesh).positions)
      seen.grow(view.project(place_of(scene, id, to_glm(corner))) / dvec3(size.width, size.height, 1));
  }
  return seen;
}

TEST(Framing, IsTightAndCentredAndLeavesOutWhatIsScaledToNothing) {
  Scene scene;
  scene.add(Object{scene.add(Cylinder{.radius = 1, .height = 0.5f}), {}, {{}, Rotation::about({0, 1, 0}, pi / 4)}});
  scene.add(
      Object{scene.add(Cone{.radius = 0.2f, .height = 3}), {}, {{0.3, 0.2, -2}, Rotation::about({1, 0, 0}, 1.3f)}});
  scene.add(Object{scene.add(Box{}), {}, {.position = {900, 0, 0}, .scale = {0, 0, 0}}});
  EXPECT_NEAR(scene.bounds()->min.x, -1, 1e-6);
  EXPECT_NEAR(scene.bounds()->max.x, 1, 1e-6);
  for (const Size size : {Size{400, 100}, {100, 400}, {100, 100}}) {
    const Aabb seen = seen_of(scene, framing_camera(scene, size), size);
    EXPECT_NEAR(seen.center().x, 0.5, 0.003);
    EXPECT_NEAR(seen.center().y, 0.5, 0.003);
    EXPECT_NEAR(std::max(seen.half_size().x, seen.half_size().y), 0.46, 0.01);
  }
}

TEST(Framing, LooksAtTheSideOfASheetThatShows) {
  GltfSample sample;
  sample.members["nodes"] = R"([{"mesh": 0, "rotation": [0, 1, 0, 0]}])";
  EXPECT_LT(framing_camera(sample.load(), {9, 9}).position.z, 0);
}

TEST(Framing, ASequenceHoldsAllOfAClip) {
  GltfSample sample;
  sample.floats("SCALAR", {0, 0.013f, 2});
  sample.floats("VEC3", {0.01f, 0.01f, 0.01f, 3, 3, 3, 0.01f, 0.01f, 0.01f});
  sample.members["animations"] =
      R"([{"samplers": [{"input": 1, "output": 2}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]}])";
  Scene scene = sample.load();
  const Size size{64, 48};
  AutomaticCamera automatic;
  EXPECT_GT(seen_of(scene, automatic.for_still(scene, size), size).half_size().y, 0.4);
  const Camera camera = automatic.for_sequence(scene, size);
  EXPECT_EQ(camera.position, framing_camera_for_clips(scene, size).position);
  scene.set_time(0.013);
  EXPECT_NEAR(seen_of(scene, camera, size).half_size().y, 0.46, 0.01);
  EXPECT_EQ(automatic.for_sequence(scene, size).position, camera.position);
}

TEST(Numbers, EachObjectHasItsOwnUnlessItIsGivenOne) {
  GltfSample sample;
  sample.append("nodes", R"({"mesh": 0, "name": "other"})");
  Scene scene;
  const ObjectId plain = scene.add(Object{}), child = scene.add(Object{.parent = plain});
  const ModelId model = load_model(scene, sample.save());
  const ObjectId first = scene.place(model), second = scene.place(model);
  const auto number = [&](const char* name, ObjectId copy) { return scene.get(scene.find(name, copy)).id; };
  EXPECT_EQ(number("it", first), 1u);
  EXPECT_EQ(number("other", first), 2u);

  const ObjectId given = scene.add(Object{.id = 2}), taker = scene.add(Object{.id = scene.get(plain).id});
  const std::uint32_t taken = scene.get(taker).id;
  EXPECT_EQ(scene.get(given).id, 2u);
  std::set<std::uint32_t> numbers{0};
  for (const ObjectId id : scene.objects()) EXPECT_TRUE(numbers.insert(scene.get(id).id).second) << id.index;

  Object edited = scene.get(child);
  edited.parent = taker;
  scene.set(child, edited);
  EXPECT_EQ(scene.get(child).id, taken) << "a given number covers what hangs from it";
  edited = scene.get(second);
  edited.id = 9;
  scene.set(second, edited);
  EXPECT_EQ(number("other", second), 9u);
}

TEST(Numbers, InASceneFileAPlaceInTheListMakesWayForAGivenNumber) {
  const Scene scene = load_scene(ScratchFolder().write("a.json", R"({"rushlight": 1, "objects": [
    {"name": "a"}, {"name": "b", "id": 1}, {"name": "c"}]})"));
  EXPECT_GT(scene.get(scene.find("a")).id, 3u);
  EXPECT_EQ(scene.get(scene.find("b")).id, 1u);
  EXPECT_EQ(scene.get(scene.find("c")).id, 3u);
}

TEST(Copies, TakeAMaterialAfterTheyArePlaced) {
  GltfSample sample;
  sample.members["materials"] = R"([{"name": "own"}])";
  sample.members["meshes"] =
      R"([{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}, {"attributes": {"POSITION": 0}}]}])";
  Scene scene = sample.load();
  const MaterialId paint = scene.add(Material{.name = "paint"});
  const auto drawn = [&] {
    std::string names;
    for (const ObjectId id : scene.objects()) {
      if (scene.get(id).mesh) names += scene.get(scene.get(id).material).name + ";";
    }
    return names;
  };
  const std::string own = drawn();
  for (const ObjectId holder : {scene.copies()[0], scene.find("it")}) {
    Object object = scene.get(holder);
    for (const MaterialId material : {paint, MaterialId{}}) {
      object.material = material;
      scene.set(holder, object);
      EXPECT_EQ(drawn(), material ? "paint;paint;" : own);
    }
  }
}

TEST(Gltf, ACesiumCentreIsInTheGlobesAxes) {
  GltfSample sample;
  sample.members["extensionsRequired"] = R"(["CESIUM_RTC"])";
  sample.members["extensions"] = R"({"CESIUM_RTC": {"center": [4000000.25, 300000.5, 5000000.125]}})";
  EXPECT_EQ(sample.load().bounds()->max, (Point{4000001.25, 5000001.125, -300000.5}));
}

TEST(Gltf, WhatIsSkippedIsNamed) {
  GltfSample sample;
  sample.floats("VEC3", std::vector<float>(9));
  sample.primitive(R"("attributes": {"POSITION": 0, "COLOR_0": 1, "COLOR_1": 1}, "material": 0)");
  sample.members["materials"] = R"([{"extensions": {"ACME_glitter": {}}}])";
  sample.members["scenes"] = R"([{"nodes": [0]}, {}])";
  sample.members["animations"] = R"([{"samplers": [], "channels": [{"sampler": 0, "target": {"path": "pointer"}}]}])";
  const WarningLog log;
  sample.load();
  for (const char* name : {"COLOR_1", "ACME_glitter", "2 scenes", "pointer"}) {
    EXPECT_TRUE(std::ranges::any_of(log.messages, [&](const std::string& text) {
      return text.find(name) != text.npos;
    })) << name;
  }
}

}  // namespace
}  // namespace rushlight
