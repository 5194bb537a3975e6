// The highlights of emissive triangles, which sampled light and reflected rays share.
#include "realtime/rig.hpp"

namespace rushlight {
namespace {

RendererChoice reflecting(const char* reflections, const char* indirect) {
  return with({{"shadows", "on"}, {"reflections", reflections}, {"indirect", indirect}, {"antialiasing", "taa"}});
}

/// The mean of the lower half of the picture, where there is only floor.
float floor_light(Stage& stage, const RendererChoice& renderer) {
  const Size size = stage.shot.size;
  return mean_red(stage.render(renderer).image("light"), {0, size.height / 2}, {size.width, size.height});
}

/// A floor that only reflects, under a glowing box that is in the picture or above it.
Stage glossy_floor(float roughness, float side, bool is_in_sight) {
  Stage stage;
  stage.place(Quad{{40, 40}}, {.base_color = {0.9f, 0.9f, 0.9f}, .metallic = 1, .roughness = roughness});
  stage.place(Box{{side, side, 0.05f}}, glowing({10, 10, 10}), {{0, is_in_sight ? 0.8 : 2.4, -2}});
  const Point target = is_in_sight ? Point{0, 0.4, -2} : Point{0, 0, 0.3};
  stage.shot = {{96, 96}, Camera::looking_at({0, 0.6, 1}, target, Perspective{1}), {"light"}};
  stage.shot.samples = 64;
  return stage;
}

TEST(Reflections, AnEmittersHighlightCountsOnceAtEveryRoughness) {
  struct Case {
    float roughness, side;
    bool is_in_sight;
    const char* indirect;
  };
  // A ray in the picture finds half a pixel more of a box than there is, which at this size is up to 5%.
  for (const auto& [roughness, side, is_in_sight, indirect] : {Case{0, 0.5f, true, "off"},
                                                               {0.25f, 0.6f, true, "off"},
                                                               {0.15f, 0.6f, false, "off"},
                                                               {0.15f, 0.1f, false, "off"},
                                                               {0.25f, 0.6f, false, "on"},
                                                               {0.5f, 0.6f, false, "off"}}) {
    Stage stage = glossy_floor(roughness, side, is_in_sight);
    EXPECT_NEAR(floor_light(stage, reflecting("on", indirect)) / floor_light(stage, path_tracer), 1,
                is_in_sight ? 0.07 : 0.05)
        << "roughness " << roughness << ", side " << side << ", in sight " << is_in_sight;
  }
}

TEST(Reflections, SamplingGivesAWholeHighlightWithoutThem) {
  Stage stage = glossy_floor(0.25f, 0.6f, true);
  EXPECT_NEAR(floor_light(stage, reflecting("off", "off")) / floor_light(stage, path_tracer), 1, 0.05);
}

TEST(Reflections, AMirrorShowsAnEmitterOutOfSightUnlessItIsHidden) {
  Stage stage;
  stage.place(Quad{{4, 4}}, {.base_color = {0.8f, 0.8f, 0.8f}, .metallic = 1, .roughness = 0}, {{}, upright});
  stage.place(Box{}, glowing({5, 0, 0}), {{0, 0, 4}});
  stage.eye_offset = {0, 0, 2};
  EXPECT_TRUE(is_near(stage.color_at({}, reflecting("on", "off")), {4, 0, 0}, 0.02f));
  stage.place(Box{{2, 2, 0.1f}}, matte(0), {{0, 0, 3}});
  EXPECT_LT(stage.color_at({}, reflecting("on", "off")).r, 0.01f);
}

TEST(Reflections, LeaveAnEmitterItsOwnLight) {
  Stage stage;
  stage.place(Quad{{4, 4}}, glowing({5, 2, 1}));
  EXPECT_TRUE(is_near(stage.color_at({}, reflecting("on", "off")), {5, 2, 1}, 0.001f));
}

}  // namespace
}  // namespace rushlight
