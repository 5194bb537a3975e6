// Ambient occlusion, reflections, translucent surfaces, area lights, anti-aliasing and bloom.
#include "realtime/rig.hpp"

namespace rushlight {
namespace {

TEST(Occlusion, AnOpenFloorKeepsTheWholeSky) {
  Stage stage = Stage::matte_floor(0.5f);
  stage.settings().set("environment.color", "2,2,2");
  stage.shot = {{64, 48}, Camera::looking_at({0, 1, 2}, {0.3, 0, 0}, Perspective{0.7f})};
  EXPECT_TRUE(stage.floor_matches(with({{"ao", "on"}}), [](Point) { return 1.0; }));
}

TEST(Occlusion, TheFootOfAWallGetsHalfTheSkyAndDirectLightIsLeftAlone) {
  Stage stage = Stage::matte_floor(0.1f);
  stage.place(Quad{{40, 40}}, matte(0), {{}, upright});
  stage.settings().set("environment.color", "10,0,0");
  stage.add(DirectionalLight{.intensity = 10 * pi, .color = {0, 1, 0}});
  stage.shot = {{128, 128}, Camera::looking_at({0, 2, 2}, {})};
  const Image light = stage.render(with({{"ao", "on"}})).image("light");
  EXPECT_NEAR(mean_red(light, {48, 65}, {80, 67}), 0.5, 0.09);
  EXPECT_NEAR(color_at(light, 64, 65).g, 1, 0.01);
}

TEST(Occlusion, APoleFarInFrontOfAWallLeavesNoHalo) {
  Stage stage;
  stage.place(Quad{{40, 40}}, matte(0.5f), {{}, upright});
  stage.place(Cylinder{0.05f, 10}, matte(0.5f), {{0, 0, 4}});
  stage.settings().set("environment.color", "2,2,2");
  stage.shot = {{128, 96}, Camera::looking_at({0, 0, 6}, {})};
  EXPECT_GT(mean_red(stage.render(with({{"ao", "on"}})).image("light"), {68, 32}, {74, 64}), 0.97);
}

/// The sum of the red channel in the lower half of the picture, and where its middle is.
vec3 blot_in_lower_half(const Image& image) {
  vec3 sums(0);
  for (int y = image.height() / 2; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) sums += red_at(image, x, y) * vec3(x, y, 1);
  }
  return {sums.x / sums.z, sums.y / sums.z, sums.z};
}

TEST(Reflections, AMirrorShowsAnEmitterWhereAndAsBrightAsTheTracerDoes) {
  Stage stage;
  stage.place(Quad{{40, 40}}, {.base_color = {0.8f, 0.8f, 0.8f}, .metallic = 1, .roughness = 0});
  stage.place(Quad{{1, 0.6f}}, glowing({50, 50, 50}), {{0.4, 1, 0}, upright});
  stage.shot = {{128, 96}, Camera::looking_at({0, 0.6, 4}, {0, 0.2, 0})};
  const vec3 expected = blot_in_lower_half(stage.render(whitted).image("light"));
  const vec3 actual =
      blot_in_lower_half(stage.render(with({{"reflections", "on"}, {"antialiasing", "taa"}})).image("light"));
  EXPECT_NEAR(actual.x, expected.x, 0.5);
  EXPECT_NEAR(actual.y, expected.y, 0.5);
  EXPECT_NEAR(actual.z / expected.z, 1, 0.05);
}

TEST(Translucent, FourLayersMatchTheTracerInAnyOrder) {
  const std::array<Material, 4> layers{
      Material{.base_color = {0.9f, 0.1f, 0.1f}, .alpha = 0.3f, .alpha_mode = AlphaMode::blend, .specular = 0},
      Material{.base_color = {0.1f, 0.9f, 0.1f}, .alpha = 0.5f, .alpha_mode = AlphaMode::blend, .specular = 0},
      Material{.base_color = {0.9f, 0.8f, 0.3f}, .roughness = 0, .specular = 0, .transmission = 1},
      Material{.base_color = {0.1f, 0.1f, 0.9f}, .alpha = 0.6f, .alpha_mode = AlphaMode::blend, .specular = 0}};
  std::optional<Color> expected;
  for (const std::array<int, 4> order : {std::array{0, 1, 2, 3}, {3, 2, 1, 0}, {2, 0, 3, 1}}) {
    Stage stage = Stage::matte_floor(0.5f);
    for (const int index : order) stage.place(Quad{{4, 4}}, layers[index], {{0, 0.8 - 0.2 * index, 0}});
    stage.add(DirectionalLight{.intensity = 10, .cast_shadows = false});
    stage.shot.samples = 1024;

    if (!expected) expected = stage.color_at({}, whitted);
    for (const RendererChoice& renderer : {compute, hardware})
      EXPECT_TRUE(is_near(stage.color_at({}, renderer), *expected, 0.02f));
  }
}

TEST(Translucent, LayersPastTheSortedOnesStillCount) {
  Stage stage;
  for (int layer = 0; layer < 20; ++layer) {
    stage.place(Quad{{4, 4}}, {.base_color = {1, 1, 1}, .alpha = 0.1f, .alpha_mode = AlphaMode::blend, .unlit = true},
                {{0, 0.03 * layer, 0}});
  }
  EXPECT_NEAR(stage.luminance_at({}, compute), 1 - std::pow(0.9, 20), 0.005);
}

TEST(Translucent, AVolumeAbsorbsByBeersLaw) {
  Stage stage;
  stage.place(Quad{{9, 9}}, glowing({1, 1, 1}));
  stage.place(Box{{3, 0.4f, 3}},
              {.base_color = {1, 1, 1},
               .roughness = 0,
               .specular = 0,
               .transmission = 1,
               .thickness = 0.4f,
               .attenuation_color = {0.8f, 0.5f, 0.2f},
               .attenuation_distance = 0.2f},
              {{0, 0.3, 0}});
  stage.eye_offset = {0, 2, 0.01f};
  EXPECT_TRUE(is_near(stage.color_at({}, compute), {0.64f, 0.25f, 0.04f}, 0.02f));
}

TEST(AreaLights, LightAMatteFloorByTheirFormFactors) {
  Stage sphere = Stage::matte_floor(0.5f);
  sphere.add(SphereLight{.position = {0, 2, 0}, .radius = 1, .luminance = 8});
  EXPECT_NEAR(sphere.luminance_at({}, compute), 0.5 * 8 / 4, 0.01);
  // A square of side 2, at a height of 1, has a form factor of 0.5541.
  Stage square = Stage::matte_floor(0.5f);
  square.add(RectangleLight{.position = {0, 1, 0}, .size = {2, 2}, .luminance = 2});
  square.eye_offset = {0, 0.5f, 1};
  EXPECT_NEAR(square.luminance_at({}, compute), 0.5541, 0.005);
}

TEST(AreaLights, ShowThemselvesAndShineOnMetalAsInThePathTracer) {
  for (const Light& light :
       {Light{SphereLight{.position = {0, 1.5, -1.5}, .radius = 0.4f, .luminance = 5}},
        Light{RectangleLight{.position = {0, 1.5, -1.5}, .direction = {0, -1, 1}, .luminance = 5}}}) {
    for (const float roughness : {0.0f, 0.3f, 0.6f}) {
      Stage stage;
      stage.place(Quad{{40, 40}}, {.metallic = 1, .roughness = roughness});
      stage.add(light);
      // A rough lobe is only approximated, by a squeezed cosine.
      const float tolerance = roughness > 0 ? 0.21f : 0.005f;
      EXPECT_TRUE(is_near(stage.color_at({}, compute), stage.color_at({}, path_tracer), tolerance)) << roughness;
      EXPECT_NEAR(stage.luminance_at({0, 1.5, -1.5}, (stage.eye_offset = {0, -1, 1}, compute)), 5, 0.01);
    }
  }
}

TEST(Bloom, KeepsTheSumOfTheLightAndNeverTurnsBlack) {
  Stage stage;
  stage.place(Sphere{}, {.metallic = 1, .roughness = 0});
  stage.add(DirectionalLight{.direction = {0, 0, -1}, .intensity = 1e9f});
  stage.settings().set("environment.color", "0.2,0.2,0.2");
  stage.settings().set("exposure", "0");
  stage.shot = {{128, 128}, Camera::looking_at({0, 0, 3}, {}, Calibrated{150, 150, 64, 64})};
  const Frame frame = stage.render(with({{"bloom", "on"}}), {"light", "bloom", "picture"});
  EXPECT_GT(red_at(frame.image("light"), 64, 64), 1e12);
  EXPECT_TRUE(is_near(mean_color(frame.image("bloom")), mean_color(frame.image("light")), 0.02f));
  EXPECT_GT(std::ranges::min(frame.image("picture").values<std::uint8_t>()), 50);
}

TEST(Antialiasing, EdgesComeCloserToTheTracers) {
  Stage stage;
  stage.place(Quad{{1.5f, 1}}, glowing({1, 1, 1}), {{}, Rotation::about({0, 0, 1}, 0.2f) * upright});
  stage.settings().set("exposure", "0");
  stage.shot = {{64, 48}, Camera::looking_at({0, 0, 2}, {})};
  stage.shot.samples = 256;
  const Image truth = stage.render(whitted).image("light");
  const auto error = [&](const char* method) {
    const Image light = stage.render(with({{"antialiasing", method}})).image("light");
    float sum = 0;
    for (int pixel = 0; pixel < 64 * 48; ++pixel)
      sum += std::abs(red_at(light, pixel % 64, pixel / 64) - red_at(truth, pixel % 64, pixel / 64));
    return sum;
  };
  EXPECT_LT(error("fxaa"), 0.6f * error("none"));
  EXPECT_LT(error("taa"), 0.2f * error("none"));
}

/// A red square in front of a busy wall, where a history could hide.
struct Passing {
  Stage stage;
  ObjectId square = stage.place(Quad{{0.5f, 0.5f}}, glowing({1, 0, 0}), {{-1, 0, 1}, upright});
  Shot shot{{96, 48}, Camera::looking_at({0, 0, 3}, {}), {"light", "motion"}};
  Renderer& renderer = shared_renderer(compute);

  Passing() {
    Material wall = chequered_mask(stage);
    wall.base_color = {1, 1, 1};
    wall.base_color_map.scale = {20, 20};
    wall.unlit = true;
    stage.place(Quad{{9, 9}}, wall, {{}, upright});
    apply(with({{"antialiasing", "taa"}, {"exposure", "0"}}), stage);
    renderer.render_still(stage, shot);
  }
};

float most_red_tint(const Image& light, int end_x) {
  float most = 0;
  for (int pixel = 0; pixel < end_x * light.height(); ++pixel) {
    const Color color = color_at(light, pixel % end_x, pixel / end_x);
    most = std::max(most, color.r - color.g);
  }
  return most;
}

TEST(Antialiasing, LeavesNoTrailAndGivesTheMotion) {
  Passing scene;
  const float pixels_per_metre = 24 / std::tan(radians(25)) / 2;
  std::optional<Frame> frame;
  for (int step = 1; step <= 10; ++step) {
    scene.stage.set_transform(scene.square, {{-1 + 0.1 * step, 0, 1}, upright});
    frame = scene.renderer.render_frame(scene.stage, scene.shot);
  }
  EXPECT_GT(most_red_tint(frame->image("light"), 96), 0.9);
  EXPECT_LT(most_red_tint(frame->image("light"), static_cast<int>(48 - (0.25f + 0.3f) * pixels_per_metre)), 0.01);
  EXPECT_NEAR(red_at(frame->image("motion"), 48, 24), 0.1 * pixels_per_metre, 0.01);
}

TEST(Antialiasing, AResizeOrACutLeavesNoHistory) {
  Passing resized;
  resized.stage.remove(resized.square);
  resized.shot.size = {80, 40};
  EXPECT_EQ(most_red_tint(resized.renderer.render_frame(resized.stage, resized.shot).image("light"), 80), 0);

  resized.stage.place(Quad{{0.5f, 0.5f}}, glowing({1, 0, 0}), {{0, 0, 1}, upright});
  resized.renderer.render_still(resized.stage, resized.shot);
  resized.shot.camera = Camera::looking_at({3, 0, 2}, {3.5, 0, 0});
  EXPECT_LT(most_red_tint(resized.renderer.render_frame(resized.stage, resized.shot).image("light"), 80), 1e-4);
}

TEST(Frames, AreTheSameWhetherPassesOverlapOrAreTimed) {
  Stage stage = Stage::matte_floor(0.5f, {0, -1, 0});
  Random random(3);
  scatter_shapes(stage, random, 6, 1);
  stage.place(Box{}, {.metallic = 1, .roughness = 0}, {{1, 0, 1}});
  stage.add(PointLight{.position = {1, 3, 1}, .radius = 0.1f});
  stage.settings().set("fog.density", "0.05");
  Shot shot{{32, 24}, Camera::looking_at({3, 1, 1}, {}), {"light"}};
  Renderer& renderer = shared_renderer(compute);
  const Frame overlapped = renderer.render_still(stage, shot);
  shot.time_passes = true;
  const Frame timed = renderer.render_still(stage, shot);
  EXPECT_EQ(share_differing<float>(overlapped.image("light"), timed.image("light")), 0);
  EXPECT_TRUE(overlapped.stats().passes.empty());
  EXPECT_GT(overlapped.stats().gpu_ms, 0);
  EXPECT_EQ(std::ranges::count(timed.stats().passes, "fog", &PassTime::name), 1);
}

TEST(Frames, KeepTheirOwnImagesWhileOthersComeAndGo) {
  Stage stage;
  apply(compute, stage);
  Renderer renderer;
  std::vector<Frame> kept;
  for (int number = 0; number < 6; ++number) {
    stage.settings().set("background", std::to_string(number) + ",0,0");
    const Frame frame = renderer.render_frame(stage, {{8, number < 4 ? 8 : 4}, Camera{}, {"light"}});
    EXPECT_EQ(frame.image("light").height(), number < 4 ? 8 : 4);
    if (number % 2 == 0) kept.push_back(frame);
  }
  for (int index = 0; index < 3; ++index) EXPECT_EQ(red_at(kept[index].image("light"), 3, 3), 2 * index);
}

TEST(Stills, DependOnNothingBeforeThem) {
  Stage stage = Stage::matte_floor(0.5f, {0, -1, 0});
  Random random(3);
  const std::vector<ObjectId> objects = scatter_shapes(stage, random, 6, 1);
  stage.add(PointLight{.position = {1, 3, 1}, .radius = 0.1f});
  stage.settings().set("quality", "low");
  Shot shot{{32, 24}, Camera::looking_at({3, 1, 1}, {}), {"light"}};
  Renderer& used = shared_renderer(compute);
  used.render_still(stage, shot);
  stage.remove(objects[0]);
  used.render_frame(stage, shot);
  shot.camera = Camera::looking_at({0, 1, 4}, {});
  EXPECT_EQ(share_differing<float>(used.render_still(stage, shot).image("light"),
                                   Renderer().render_still(stage, shot).image("light")),
            0);
}

}  // namespace
}  // namespace rushlight
