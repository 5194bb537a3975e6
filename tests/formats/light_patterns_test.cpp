// Cookies, IES profiles, lights on the camera and local fog, from the file to what a renderer is handed.
#include <random>

#include "gltf_sample.hpp"
#include "scene/volumes.hpp"
#include "view/light_cursor.hpp"

namespace rushlight {
namespace {

std::string ies_text(int type, std::string_view counts, std::string_view values) {
  return fmt::format("IESNA91\n[TEST] TILT\nTILT=NONE\n1 1000 1 {} {} 2 0 0 0\n1 1 10\n{}\n", counts, type, values);
}

LightProfile profile_of(std::string_view text) {
  return load_ies(ScratchFolder().write("lamp.ies", text));
}

const WorldLight& first_light(const Scene& scene) {
  return SceneData::of(scene).lights[scene.lights().front()].world;
}

vec3 pattern_towards(const WorldLight& light, vec3 away) {
  return light.pattern->at(optics::pattern_uv(away, light.direction, light.up, light.pattern_scale));
}

/// Shines down from a point light with the profile, whose 0° plane is +X and 90° plane -Z.
class Lamp {
 public:
  explicit Lamp(const LightProfile& profile) {
    scene_.add(PointLight{.intensity = profile.peak(), .profile = scene_.add(profile)});
  }
  float towards(vec3 way) const { return (first_light(scene_).strength * pattern_towards(first_light(scene_), way)).g; }
  float at(float polar, float azimuth) const {
    const float sine = std::sin(radians(polar));
    return towards({sine * std::cos(radians(azimuth)), -std::cos(radians(polar)), -sine * std::sin(radians(azimuth))});
  }

 private:
  Scene scene_;
};

TEST(Ies, TheRangeOfHorizontalAnglesSaysWhichPlanesAreMirrors) {
  // Each has 100 cd straight down and none level. The values are those at 45° in the planes at 30°, 150°, 210°, 330°.
  const std::vector<std::tuple<const char*, const char*, std::array<float, 4>>> cases{
      {"3 1", "0  100 60 0", {60, 60, 60, 60}},
      {"3 2", "0 90  100 90 0  100 30 0", {70, 70, 70, 70}},
      {"3 2", "0 180  100 90 0  100 30 0", {80, 40, 40, 80}},
      {"3 2", "90 270  100 90 0  100 30 0", {70, 70, 50, 50}},
      {"3 3", "0 90 180  100 90 0  100 60 0  100 0 0", {80, 20, 20, 80}},
      {"3 3", "0 120 240  100 80 0  100 40 0  100 0 0", {70, 30, 10, 60}}};
  for (const auto& [counts, values, expected] : cases) {
    const Lamp lamp(profile_of(ies_text(1, counts, std::string("0 45 90\n") + values)));
    const std::array azimuths{30.0f, 150.0f, 210.0f, 330.0f};
    for (std::size_t i = 0; i < 4; ++i) EXPECT_NEAR(lamp.at(45, azimuths[i]), expected[i], 0.5) << values;
    EXPECT_NEAR(lamp.at(0, 0), 100, 0.5);
    EXPECT_EQ(lamp.at(120, 40), 0);
    EXPECT_EQ(lamp.at(180, 0), 0);
  }
}

TEST(Ies, TypesAAndBHaveTheirPolesOnDifferentAxes) {
  // 100 cd, plus 1 for each degree to the right, less 0.5 for each degree up.
  const char* values = "-60 60  -60 60  70 10  190 130";
  const vec3 way(0.6f, -0.64f, -0.48f);  // Right, ahead and up.
  const float degrees = 180 / pi;
  EXPECT_NEAR(Lamp(profile_of(ies_text(2, "2 2", values))).towards(way),
              100 + degrees * (std::asin(0.6) - 0.5 * std::atan(0.48 / 0.64)), 0.5);
  EXPECT_NEAR(Lamp(profile_of(ies_text(3, "2 2", values))).towards(way),
              100 + degrees * (std::atan(0.6 / 0.64) - 0.5 * std::asin(0.48)), 0.5);
}

TEST(Ies, ReadsWhatManufacturersWrite) {
  for (const char* text :
       {"\xEF\xBB\xBFTILT=NONE\r\n1,-1,2,2,1,1,1,0,0,0\r\n0.5,1,9\r\n0,180,0\r\n+3E2,-0.1\r\nEND\x1a",
        "No header, 45\xB0 lens\rtilt = INCLUDE\r1 2 0 90 1 .9\r1 9 1 2 1 1 1 0 0 0 0 1 9 0 180 0 300. 0"}) {
    EXPECT_EQ(profile_of(text).candela, (std::vector<float>{300, 0}));
  }
  for (const auto& refused : std::vector<std::pair<std::string, const char*>>{
           {"<html>", "lamp.ies: not an IES LM-63 file"},
           {ies_text(1, "2 1", "0 90 0 5"), "cut off: it ends before the candela values"},
           {ies_text(1, "2 1", "0 90 0 5,5 2,5"), "line 6: there are more values than angles for them (a comma"},
           {ies_text(1, "2 1", "90 0 0 5 5"), "the vertical angles must rise"},
           {ies_text(1, "2 1", "0 90 0 nan 5"), "\"nan\" is not a number"},
           {ies_text(1, "2000000000 1", ""), "the limit is 4096"}}) {
    EXPECT_TRUE(fails_with(refused.second, [&] { profile_of(refused.first); }));
  }
}

TEST(Ies, OnlyTheEditionsBefore1995HaveABallastLampFactor) {
  // 100 cd, a multiplier of 2, a ballast factor of 0.75, and then the field in question.
  const std::vector<std::tuple<const char*, const char*, float, std::size_t>> cases{
      {"A label of 1986, test 63-1995", "0.5", 75, 0},
      {"IESNA91", "0.5", 75, 0},
      {"IESNA:LM-63-1991", "0.5", 75, 0},
      {"IESNA91", "0", 150, 0},
      {"IESNA:LM-63-1995", "0.5", 150, 1},
      {"IESNA: LM-63-2002", "1", 150, 0},
      {"IESNA:LM-63-02 ", "0.5", 150, 1},
      {"IES:LM-63-2019", "1.11100", 150, 0}};
  for (const auto& [header, field, candela, warnings] : cases) {
    const WarningLog log;
    const auto text = fmt::format("{}\nTILT=NONE\n1 1000 2 2 1 1 2 0 0 0\n0.75 {} 10\n0 90 0 100 100", header, field);
    EXPECT_EQ(profile_of(text).peak(), candela) << header;
    EXPECT_EQ(log.messages.size(), warnings) << header;
  }
}

TEST(Ies, ALuminairesSizeIsNamed) {
  const WarningLog log;
  for (const char* size : {"0 0 0", "-0.1 0 0", "0.3 1.2 0.05"})
    profile_of(fmt::format("TILT=NONE\n1 1000 1 2 1 1 2 {} 1 1 10 0 90 0 100 100", size));
  ASSERT_EQ(log.messages.size(), 2u);
  EXPECT_NE(log.messages[0].find("lamp.ies: the luminaire's size"), std::string::npos);
}

TEST(Ies, MayBeSavedAsUtf16) {
  std::string wide = "\xff\xfe";
  for (const char letter : ies_text(1, "2 1", "0 90 0 300 20")) wide += {letter, '\0'};
  EXPECT_EQ(profile_of(wide).candela, (std::vector<float>{300, 20}));
}

TEST(Ies, TiltFactorsThatAreNotAppliedAreNamed) {
  const WarningLog log;
  for (const char* tilt : {"NONE", "INCLUDE\n1 2 0 90 1 1", "INCLUDE\n1 2 0 90 1 0.9", "halide.tlt"})
    profile_of(fmt::format("TILT={}\n1 1000 1 2 1 1 2 0 0 0 1 1 10 0 90 0 100 100", tilt));
  ASSERT_EQ(log.messages.size(), 2u);
  EXPECT_NE(log.messages[0].find("lamp.ies: TILT=INCLUDE"), std::string::npos);
  EXPECT_NE(log.messages[1].find("lamp.ies: TILT=halide.tlt"), std::string::npos);
}

TEST(Cookie, IsProjectedUprightAndFollowsItsTexture) {
  Texture slide{.image = Image({2, 2}, 4, PixelType::uint8), .filter = Filter::nearest};
  std::ranges::copy(std::array{255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 188, 255, 255, 255, 255, 51},
                    slide.image.values<std::uint8_t>().begin());
  Scene scene;
  const TextureId cookie = scene.add(slide);
  const ObjectId holder = scene.add(Object{});
  scene.add(SpotLight{.parent = holder, .cookie = cookie});
  const auto at = [&](float x, float y) { return pattern_towards(first_light(scene), glm::normalize(vec3(x, y, -1))); };
  EXPECT_EQ(at(-0.5f, 0.5f), vec3(1, 0, 0));
  EXPECT_EQ(at(0.5f, 0.5f), vec3(0, 1, 0));
  EXPECT_NEAR(at(-0.5f, -0.5f).b, 0.503f, 0.002f);
  EXPECT_NEAR(at(0.5f, -0.5f).r, 0.2f, 0.001f);
  scene.set_transform(holder, {.rotation = Rotation::about({0, 0, 1}, pi / 2)});
  EXPECT_EQ(at(-0.5f, 0.5f), vec3(0, 1, 0));

  slide.image.values<std::uint8_t>()[4] = 255;
  scene.set(cookie, slide);
  EXPECT_EQ(at(-0.5f, 0.5f), vec3(1, 1, 0));
  EXPECT_TRUE(fails_with("still used", [&] { scene.remove(cookie); }));
  scene.remove(holder);
  scene.remove(cookie);
}

TEST(Cookie, MultipliesAProfileFromGltfExtras) {
  GltfSample sample;
  sample.folder.write("lamp.ies", ies_text(1, "2 1", "0 90 0 900 0"));
  Image white({1, 1}, 4, PixelType::uint8);
  std::ranges::fill(white.values<std::uint8_t>(), 255);
  write_image(sample.folder / "white.png", white);
  Scene scene;
  const ModelId model = load_model(scene, sample.folder.write("a.gltf", R"({"asset": {"version": "2.0"},
      "nodes": [{"extensions": {"KHR_lights_punctual": {"light": 0}}}], "extensions": {"KHR_lights_punctual": {"lights":
      [{"type": "spot", "spot": {}, "extras": {"ies": "lamp.ies", "cookie": "white.png"}}]}}})"));
  const ObjectId copy = scene.place(model);
  const WorldLight& light = first_light(scene);
  EXPECT_NEAR(light.strength.r * pattern_towards(light, {0.5f, 0, -std::sqrt(0.75f)}).r, 600, 2);
  scene.remove(copy);
  scene.remove(model);
  EXPECT_EQ(SceneData::of(scene).profiles.size() + scene.textures().size(), 0u);
}

TEST(CameraLight, IsReportedWhenTheCameraMovesAndOnlyThen) {
  Scene scene;
  scene.add(PointLight{});
  scene.add(SpotLight{.position = {1, 0, 0}, .on_camera = true});
  LightCursor follower;
  const auto changes_from = [&](Point eye) {
    std::vector<WorldLight> lights;
    follower.for_each_change(SceneData::of(scene),
                             make_projection(SceneData::of(scene), Camera::looking_at(eye, {}), {8, 8}),
                             [&](std::uint32_t, const WorldLight* light) { lights.push_back(*light); });
    return lights;
  };
  EXPECT_EQ(changes_from({0, 0, 5}).size(), 2u);
  EXPECT_EQ(changes_from({0, 0, 5}).size(), 0u);
  const std::vector<WorldLight> moved = changes_from({5, 0, 0});
  ASSERT_EQ(moved.size(), 1u);
  EXPECT_TRUE(is_near(moved[0].position, {5, 0, -1}));
  EXPECT_TRUE(is_near(moved[0].direction, {-1, 0, 0}));
}

TEST(Fog, ARayIsInItWhereThePointsOfTheRayOverlapItsVolume) {
  std::mt19937 random(1);
  const auto somewhere = [&] {
    std::uniform_real_distribution<double> any(-1, 1);
    return dvec3{any(random), any(random), any(random)};
  };
  for (const decltype(Volume::shape)& shape : std::vector<decltype(Volume::shape)>{
           Box{}, Sphere{}, Cone{}, ConvexHull{{{-1, -1, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}}) {
    Scene scene;
    const Volume volume{shape, {.scale = {2, 1, -1.5f}}, scene.add(Object{})};
    const FogId id = scene.add(Fog{volume});
    scene.set_transform(volume.parent, {{0.1, 0.2, 0}, Rotation::about({1, 2, 3}, 1)});
    const PlacedVolume placed(SceneData::of(scene), volume);
    int inside = 0;
    for (int ray = 0; ray < 500; ++ray) {
      const dvec3 point = somewhere(), direction = somewhere();
      const auto span = SceneData::of(scene).fogs[id].world.span(point - 3.0 * direction, direction, {0, 9});
      const bool expected = overlap(placed.solid(), Solid::box({}, {point - 1e-7, point + 1e-7}));
      EXPECT_EQ(span && span->x < 3 && span->y > 3, expected);
      inside += expected;
    }
    EXPECT_GT(inside, 20);
    scene.remove(volume.parent);
    EXPECT_TRUE(scene.fogs().empty());
  }
}

}  // namespace
}  // namespace rushlight
