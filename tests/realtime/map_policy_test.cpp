#include "realtime/rig.hpp"

namespace rushlight {
namespace {

const RendererChoice automatic = with({{"shadows", "on"}});

/// Point lights in a row over a floor, whose six faces are all in view.
struct LampRow {
  Stage stage = Stage::matte_floor(0.5f);
  std::vector<LightId> ids;

  explicit LampRow(int count) {
    apply(automatic, stage);
    stage.shot = {{16, 12}, Camera::looking_at({0, 2, 9}, {0, 1, 0}), {"light"}};
    for (int lamp = 0; lamp < count; ++lamp) ids.push_back(stage.add(at(lamp, 0)));
  }

  static PointLight at(int lamp, int step) { return {.position = {0.01 * lamp, 1 + 0.001 * step, 0}, .range = 2}; }
  int mapped_in_still() { return stage.render(automatic).stats().shadow_faces_static / 6; }
  /// How many lamps' maps a tenth of a second draws.
  int drawn_in_frame() {
    return shared_renderer(automatic).render_frame(stage, stage.shot, 0.1f).stats().shadow_faces_static / 6;
  }
};

TEST(MapPolicy, TheMethodSaysWhatBecomesOfMoreLampsThanTheBudget) {
  LampRow row(40);
  EXPECT_EQ(row.mapped_in_still(), 40);
  row.stage.settings().set("shadows.budget", "30");
  EXPECT_EQ(row.mapped_in_still(), 0);
  row.stage.settings().set("shadows.method", "maps");
  EXPECT_EQ(row.mapped_in_still(), 30);
  row.stage.settings().set("shadows.method", "rays");
  EXPECT_EQ(row.mapped_in_still(), 0);
}

TEST(MapPolicy, OnlyAFewLampsKeepMapsBesideOneThatNeedsRays) {
  const std::array<Light, 2> unsuited{RectangleLight{.position = {0, 3, 0}},
                                      SphereLight{.position = {0, 3, 0}, .radius = 0.5f}};
  for (const Light& light : unsuited) {
    for (const auto& [count, mapped] : {std::pair{3, 3}, {40, 0}}) {
      LampRow row(count);
      row.stage.add(light);
      EXPECT_EQ(row.mapped_in_still(), mapped) << light.index();
    }
  }
}

TEST(MapPolicy, LampsThatAllReachEveryPixelGoToRays) {
  LampRow row(100);
  EXPECT_EQ(row.mapped_in_still(), 100);
  for (const LightId id : row.ids) row.stage.set(id, PointLight{.position = {0, 1, 0}});
  EXPECT_EQ(row.mapped_in_still(), 0);
}

TEST(MapPolicy, LightAndShadowStayAsTheyAreWhileLightsPassToRaysAndBack) {
  // The left half of the picture is under a roof.
  Stage stage = Stage::matte_floor(0.5f);
  stage.place(Quad{{2, 2}}, matte(0.5f), {{-1, 2, 0}});
  stage.add(PointLight{.position = {0, 4, 0}, .intensity = 16, .color = {1, 0, 0}});
  stage.add(DirectionalLight{.intensity = 1, .color = {0, 1, 0}});
  stage.add(DirectionalLight{.intensity = 1, .color = {0, 0, 1}, .cast_shadows = false});
  apply(automatic, stage);
  stage.settings().set("shadows.cache", "off");
  const Shot shot{{16, 16}, Camera::looking_at({0, 1, 0}, {}, Orthographic{0.4f}, {0, 0, -1}), {"light"}};
  const float lit = 0.5f / pi;
  const auto frames_with_maps = [&](int frames) {
    int count = 0;
    for (int frame = 0; frame < frames; ++frame) {
      const Frame drawn = shared_renderer(automatic).render_frame(stage, shot, 0.07f);
      EXPECT_TRUE(is_near(color_at(drawn.image("light"), 12, 8), {lit, lit, lit}, 0.02f)) << frame;
      const Color shaded = color_at(drawn.image("light"), 3, 8);
      EXPECT_LT(std::max(shaded.r, shaded.g), 0.01f * lit) << frame;
      EXPECT_NEAR(shaded.b, lit, 0.01f * lit) << frame;
      count += drawn.stats().shadow_faces_static > 0;
    }
    return count;
  };
  EXPECT_EQ(frames_with_maps(2), 2);
  std::vector<LightId> crowd;
  for (int lamp = 0; lamp < 300; ++lamp)
    crowd.push_back(stage.add(PointLight{.position = {0, -1, 0}, .intensity = 1e-4f}));
  EXPECT_EQ(frames_with_maps(7), 4);  // They fade for 0.3 s.
  for (const LightId id : crowd) stage.remove(id);
  EXPECT_GT(frames_with_maps(36), 5);
}

TEST(MapPolicy, ALampOnTheCameraKeepsItsMapAmongThousands) {
  LampRow row(3000);
  row.stage.add(SpotLight{.outer_angle = 0.5f, .on_camera = true});
  EXPECT_EQ(row.stage.render(automatic).stats().shadow_faces_static, 1);
}

TEST(MapPolicy, ManyMovingLampsGoToRaysAndComeBackWellAfterTheyStop) {
  LampRow row(60);
  EXPECT_EQ(row.mapped_in_still(), 60);
  EXPECT_EQ(row.drawn_in_frame(), 0);
  int drawn = 0;
  for (int step = 1; step <= 8; ++step) {
    for (int lamp = 0; lamp < 60; ++lamp) row.stage.set(row.ids[lamp], LampRow::at(lamp, step));
    drawn = row.drawn_in_frame();
    EXPECT_TRUE(step > 1 || drawn == 60);
  }
  EXPECT_EQ(drawn, 0);
  int frames = 1;
  while (frames < 40 && (drawn = row.drawn_in_frame()) == 0) ++frames;
  EXPECT_EQ(drawn, 60);
  EXPECT_GE(frames, 20);
}

}  // namespace
}  // namespace rushlight
