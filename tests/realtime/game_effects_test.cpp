// Tints, masks, decals and billboards, in sequences and in batches. tests/light has what the tracers share.
#include "light/game_effects.hpp"

#include "realtime/rig.hpp"
#include "rushlight/views.hpp"

namespace rushlight {
namespace {

const RendererChoice mapped = with({{"shadows", "on"}, {"shadows.method", "maps"}});
const RendererChoice sampled = with({{"shadows", "on"}, {"shadows.method", "rays"}});

INSTANTIATE_TEST_SUITE_P(Realtime, GameEffects, testing::Values(mapped), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Maps, MaskedShadows, testing::Values(mapped), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Rays, MaskedShadows, testing::Values(sampled), testing::PrintToStringParamName());

TEST(Billboards, ASparkLeavesNoTrailAndKeepsItsLightUnderTaa) {
  Stage stage;
  stage.place(Quad{{99, 99}}, glowing({0.5f, 0.5f, 0.5f}), {{0, 0, -5}, upright});
  apply(with({{"antialiasing", "taa"}}), stage);
  stage.shot.buffers = {"light"};
  stage.shot.camera = Camera::looking_at({0, 0, 9}, {}, Orthographic{24});
  const BillboardsId sparks = stage.add(Billboards{.additive = true, .size = 1, .color = {}, .emission = {99, 0, 0}});
  for (int step = 0; step < 5; ++step) {
    stage.set_billboards(sparks, {.positions = std::vector<Point>{{-12 + 5.3 * step, 0.2 * step, 0}}});
    const Frame frame = shared_renderer(compute).render_frame(stage, stage.shot);
    const Image& light = frame.image("light");
    // A puff's opacity sums to a third of its disc.
    EXPECT_NEAR((mean_color(light).r - 0.5) * 32 * 24, 99 * pi / 4 / 3, 2) << step;
    EXPECT_NEAR(mean_red(light, {0, 0}, {1 + 5 * step, 24}), 0.5, 1e-3) << step;
  }
}

TEST(Billboards, ABatchOfViewsShowsThemAndTintsMasksAndDecals) {
  Stage stage;
  apply(with({{"shadows", "on"}}), stage);
  stage.shot = {.size = {8, 8}, .buffers = {"light"}};
  const MeshId tile = stage.add(Quad{{9, 9}});
  stage.add(Object{.mesh = tile, .material = stage.add(matte(0.8f)), .tint = {0.5f, 1, 1}});
  stage.add(DirectionalLight{.intensity = pi, .cast_shadows = false});
  const std::vector<Viewpoint> views(2, {Camera::looking_at({0, 3, 3}, {}, Perspective{0.002f})});
  const auto red = [&] {
    return mean_color(shared_renderer(compute).render_views(stage, stage.shot, views)[1].image("light")).r;
  };
  EXPECT_NEAR(red(), 0.4, 0.01);
  const LightId masked = stage.add(DirectionalLight{.layer_mask = 2});
  EXPECT_NEAR(red(), 0.4, 0.01);
  stage.remove(masked);
  const DecalId decal = stage.add(Decal{stage.add(matte(0.1f))});
  EXPECT_NEAR(red(), 0.1, 0.01);
  stage.remove(decal);
  stage.set_billboards(stage.add(Billboards{.additive = true, .color = {}, .emission = {1, 0, 0}}),
                       {.positions = std::vector<Point>{{0, 1, 1}}});
  EXPECT_NEAR(red(), 1.4, 0.01);
}

}  // namespace
}  // namespace rushlight
