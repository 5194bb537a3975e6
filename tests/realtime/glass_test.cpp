// What mirrors and glass show, when paths follow them.
#include "optics/shared.h"
#include "realtime/rig.hpp"
#include "support/rare_layer_scenes.hpp"

namespace rushlight {
namespace {

const RendererChoice by_paths = with({{"shadows", "on"}, {"indirect", "on"}, {"reflections", "on"}});

Material mirror(float reflectance) {
  return {.base_color = {reflectance, reflectance, reflectance}, .metallic = 1, .roughness = 0};
}

/// Its `thickness` only says that it is a volume. It halves green light in each metre.
Material green_absorber(float ior) {
  return {.base_color = {1, 1, 1},
          .roughness = 0,
          .double_sided = true,
          .ior = ior,
          .transmission = 1,
          .thickness = 0.01f,
          .attenuation_color = {1, 0.5f, 1},
          .attenuation_distance = 1};
}

/// It faces +Z, and lights nothing.
void add_card(Stage& stage, Color color, Point center, float side, Rotation turn = {}) {
  stage.place(Quad{{side, side}}, {.base_color = color, .unlit = true}, {center, turn * upright});
}

/// Of a slab of glass that is seen head on, with all its inner reflections.
float slab_transmittance(float metres) {
  const float reflected = 0.04f, left = std::pow(0.5f, metres);
  return optics::square(1 - reflected) * left / (1 - optics::square(reflected * left));
}

TEST(Glass, AbsorbsOverItsTrueDepthAlsoBehindOtherGlass) {
  Stage stage;
  stage.eye_offset = {0, 0, 5};
  add_card(stage, {1, 1, 1}, {0, 0, -4}, 4);
  stage.place(Box{{2, 2, 2}}, green_absorber(1.5f));
  EXPECT_TRUE(is_near(stage.color_at({}, by_paths),
                      {slab_transmittance(0), slab_transmittance(2), slab_transmittance(0)}, 0.01f));
  stage.place(Box{{2, 2, 1}}, green_absorber(1.5f), {{0, 0, -2.5}});
  EXPECT_NEAR(stage.color_at({}, by_paths).g / (slab_transmittance(2) * slab_transmittance(1)), 1, 0.01);
}

TEST(Glass, ABallTurnsTheWorldOverAsInThePathTracer) {
  Stage stage;
  stage.eye_offset = {0, 0, 5};
  add_card(stage, {1, 0, 0}, {0, 10, -6}, 20);
  add_card(stage, {0, 0, 1}, {0, -10, -6}, 20);
  stage.place(Sphere{1, 64}, green_absorber(1.5f));
  const Color top = stage.color_at({0, 0.5, 0}, by_paths);
  EXPECT_GT(top.b, 0.85f);
  EXPECT_LT(top.r, 0.02f);
  stage.shot.samples = 256;
  EXPECT_NEAR(top.b, stage.color_at({0, 0.5, 0}, path_tracer).b, 0.02f);
}

TEST(Glass, TheSurfaceOfWaterIsAMirrorFromBelowPastTheCriticalAngle) {
  Stage stage;
  stage.settings().set("environment.color", "0,0,1");
  stage.place(Box{{40, 4, 40}}, green_absorber(1.33f), {{0, -2, 0}});
  stage.place(Quad{{38, 38}}, {.base_color = {1, 0, 0}, .unlit = true}, {{0, -3, 0}});
  // The critical angle is 48.8 degrees.
  stage.eye_offset = {0, -1, 1.5f};
  const Color mirrored = stage.color_at({}, by_paths);
  EXPECT_NEAR(mirrored.r, 1, 0.01f);
  EXPECT_EQ(mirrored.b, 0);
  stage.eye_offset = {0, -1, 0.01f};
  const float reflected = optics::square(0.33f / 2.33f);
  const Color overhead = stage.color_at({}, by_paths);
  EXPECT_NEAR(overhead.r, reflected, 0.002f);
  EXPECT_NEAR(overhead.b, 1 - reflected, 0.002f);
}

TEST(Mirrors, ShowMirrorsAndGlass) {
  Stage stage;
  stage.eye_offset = {0, 0, 2};
  stage.place(Quad{{4, 4}}, mirror(0.8f), {{}, upright});
  // Behind the eye, a second mirror turns the ray to -X.
  stage.place(Quad{{2, 2}}, mirror(0.5f), {{0, 0, 4}, Rotation::about({0, 1, 0}, -0.75f * pi) * upright});
  add_card(stage, {1, 1, 1}, {-6, 0, 4}, 2, Rotation::about({0, 1, 0}, pi / 2));
  // Schlick's term at 45 degrees adds 0.1%.
  EXPECT_TRUE(is_near(stage.color_at({}, by_paths), {0.4f, 0.4f, 0.4f}, 0.01f));
  stage.place(Box{{1, 1, 1}}, green_absorber(1.5f), {{-3, 0, 4}});
  EXPECT_NEAR(stage.color_at({}, by_paths).g / (0.4f * slab_transmittance(1)), 1, 0.01);
}

TEST(Mirrors, ShowFog) {
  Stage stage;
  stage.eye_offset = {0, 0, 1};
  stage.place(Quad{{4, 4}}, mirror(1), {{}, upright});
  add_card(stage, {1, 1, 1}, {0, 0, 8}, 4, Rotation::about({0, 1, 0}, pi));
  stage.add(Fog{.volume = {Box{{4, 4, 2}}, {{0, 0, 4}}}, .density = 0.5f, .albedo = {}});
  EXPECT_NEAR(stage.color_at({}, by_paths).r, std::exp(-1.0f), 0.005f);
}

TEST(Mirrors, AClearcoatAndTheMetalUnderItBothReflect) {
  Stage stage;
  stage.eye_offset = {0, 0, 2};
  stage.place(Quad{{4, 4}}, {.base_color = {1, 0, 0}, .metallic = 1, .roughness = 0.2f, .clearcoat = 1}, {{}, upright});
  // A lit patch behind the eye, too small to matter to ambient light.
  stage.place(Quad{{3, 3}}, matte(0.5f), {{0, 0, 6}, Rotation::about({0, 1, 0}, pi) * upright});
  stage.add(SpotLight{
      .position = {0, 2, 1}, .direction = {0, -2, 5}, .intensity = 100, .inner_angle = 0.6f, .outer_angle = 0.7f});
  stage.shot.samples = 1024;
  const Color expected = stage.color_at({}, path_tracer), found = stage.color_at({}, by_paths);
  EXPECT_NEAR(found.r / expected.r, 1, 0.05);
  EXPECT_NEAR(found.g / expected.g, 1, 0.05);
}

TEST(RareLayers, DispersiveGlassPartsRedFromBlue) {
  expect_glass_to_part_red_from_blue(by_paths);
}

TEST(RareLayers, PaperShowsTheShadowsBehindItAndLightsWhatIsUnderIt) {
  expect_paper_to_show_the_shadows_behind_it(by_paths);
  expect_paper_to_light_what_is_under_it(by_paths);
}

}  // namespace
}  // namespace rushlight
