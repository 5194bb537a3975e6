// Several views and scenes in one renderer.
#include <set>

#include "realtime/rig.hpp"

namespace rushlight {
namespace {

/// Shapes on a floor that move, bend, come and go, under a lamp and a flashlight.
struct MovingScene {
  Stage stage = Stage::matte_floor(0.6f);
  ObjectId box = stage.place(Box{}, matte(0.8f)), sail, extra;
  LightId lamp = stage.add(PointLight{.position = {0, 4, 0}, .intensity = 100, .range = 12});

  explicit MovingScene(bool has_torch = true) {
    const Mesh mesh{.positions = {{-1, 0, -1}, {1, 0, -1}, {0, 2, -1}},
                    .morph_targets = {{.positions = {{}, {}, {1, 0, 1}}}}};
    sail = stage.add(Object{.mesh = stage.add(mesh), .material = stage.add(Material{.double_sided = true})});
    if (has_torch) stage.add(SpotLight{.intensity = 300, .on_camera = true});
    apply(with({{"shadows", "on"}, {"indirect", "on"}, {"antialiasing", "taa"}, {"quality", "low"}}), stage);
    go_to(0);
  }

  void go_to(int step) {
    stage.set_transform(box, {{0.2 * step - 1, 0.5, 0.5}, Rotation::about({0, 1, 0}, 0.1f * step)});
    stage.set_morph_weights(sail, std::vector{0.05f + 0.1f * step});
    if (step == 3) extra = stage.place(Cone{}, matte(0.3f), {{1.5, 1, 1}});
    if (step == 4) stage.set(lamp, PointLight{.position = {1, 4, 0}, .intensity = 400, .range = 12});
    if (step == 7) stage.remove(extra);
  }
};

/// The second view is of another size, and is drawn at every third step.
Shot shot_of(std::uint32_t view, int step) {
  const Camera camera =
      view == 0 ? Camera::looking_at({0.1 * step, 3, 5}, {}) : Camera::looking_at({-4, 2, 2}, {0, 1, 0});
  return {
      .size = view == 0 ? Size{48, 32} : Size{32, 40}, .camera = camera, .buffers = {"light", "motion"}, .view = view};
}

std::array<std::vector<Frame>, 2> film(Renderer& renderer, std::initializer_list<std::uint32_t> views,
                                       bool has_torch = true) {
  MovingScene scene(has_torch);
  std::array<std::vector<Frame>, 2> frames;
  for (int step = 0; step < 10; ++step) {
    scene.go_to(step);
    for (const std::uint32_t view : views) {
      if (view == 1 && step % 3 != 0) continue;
      const Shot shot = shot_of(view, step);
      frames[view].push_back(step == 0 ? renderer.render_still(scene.stage, shot)
                                       : renderer.render_frame(scene.stage, shot));
    }
  }
  return frames;
}

void expect_alike(const Frame& frame, const Frame& alone) {
  EXPECT_EQ(share_differing<float>(frame.image("motion"), alone.image("motion"), 1e-4), 0);
  EXPECT_EQ(share_differing<float>(frame.image("light"), alone.image("light"), 1e-4), 0);
  EXPECT_NEAR(frame.stats().exposure, alone.stats().exposure, 1e-5);
}

TEST(Views, InTurnEachHasTheMotionExposureAndLightOfItAlone) {
  Renderer& renderer = shared_renderer(compute);
  // With a light on the camera they share no cache.
  const auto together = film(renderer, {0, 1});
  for (const std::uint32_t view : {0, 1}) {
    const std::vector<Frame> alone = film(renderer, {view})[view];
    for (std::size_t index = 0; index < alone.size(); ++index) {
      SCOPED_TRACE(testing::Message() << "view " << view << ", frame " << index);
      expect_alike(together[view][index], alone[index]);
    }
    EXPECT_GT(std::ranges::max(alone.back().image("motion").values<float>()), 1);
    EXPECT_GT(mean_color(alone.back().image("light")).r, 1);
  }
  EXPECT_GT(std::abs(together[0].back().stats().exposure - together[1].back().stats().exposure), 0.05);
}

TEST(Views, ThatShareTheCacheHaveTheLightOfEachAlone) {
  Renderer& renderer = shared_renderer(compute);
  const auto together = film(renderer, {0, 1}, false);
  for (const std::uint32_t view : {0, 1}) {
    const std::vector<Frame> alone = film(renderer, {view}, false)[view];
    expect_alike(together[view][0], alone[0]);
    EXPECT_GT(share_differing<float>(together[view].back().image("light"), alone.back().image("light")), 0);
    for (std::size_t index = 1; index < alone.size(); ++index)
      EXPECT_TRUE(
          is_near(mean_color(together[view][index].image("light")), mean_color(alone[index].image("light")), 0.03f));
  }
}

TEST(Views, ScenesInTurnKeepTheirSequences) {
  Renderer& renderer = shared_renderer(compute);
  const std::vector<Frame> alone = film(renderer, {0})[0];
  MovingScene scene, other;
  other.go_to(4);
  // Another name for the same device.
  const std::vector<DeviceInfo> devices = list_devices();
  other.stage.settings().set("device", std::ranges::find(devices, alone[0].stats().device, &DeviceInfo::name)->uuid);
  for (int step = 0; step < 4; ++step) {
    scene.go_to(step);
    const Shot shot = shot_of(0, step);
    expect_alike(step == 0 ? renderer.render_still(scene.stage, shot) : renderer.render_frame(scene.stage, shot),
                 alone[step]);
    renderer.render_frame(other.stage, shot);
  }
}

TEST(Views, AStillOfOneLeavesTheStudioOfAnother) {
  Scene scene;
  scene.add(Object{.mesh = scene.add(Box{})});
  apply(compute, scene);
  Renderer renderer;
  const auto shot = [](std::uint32_t view) { return Shot{.size = {8, 8}, .buffers = {"light"}, .view = view}; };
  const float in_studio = mean_color(renderer.render_still(scene, shot(0)).image("light")).r;
  scene.add(PointLight{.position = {0, 9, 0}, .intensity = 1e-3f});
  EXPECT_LT(mean_color(renderer.render_still(scene, shot(1)).image("light")).r, 0.01f * in_studio);
  EXPECT_NEAR(mean_color(renderer.render_frame(scene, shot(0)).image("light")).r, in_studio, 0.01f * in_studio);
}

TEST(Views, OfManySizesKeepTheirMemoryFromTurnToTurn) {
  Stage stage = Stage::matte_floor(0.5f);
  apply(compute, stage);
  Renderer renderer;
  std::set<std::uint64_t> sizes;
  for (std::uint32_t frame = 0; frame < 30; ++frame) {
    const int side = 40 + 10 * static_cast<int>(frame % 5);
    const Frame drawn = renderer.render_frame(stage, {.size = {side, side}, .view = frame % 5});
    if (frame >= 20) sizes.insert(drawn.stats().gpu_bytes);
  }
  EXPECT_EQ(sizes.size(), 1);
}

TEST(Views, ShareGeometryWhichGoesWithItsScene) {
  Renderer renderer;
  const auto bytes = [&](const Stage& stage, std::uint32_t view) {
    // Frames in flight hold what they used.
    for (int frame = 0; frame < 4; ++frame)
      renderer.render_frame(stage, {.size = {8, 8}, .camera = Camera{}, .buffers = {"rays"}, .view = view});
    return static_cast<double>(
        renderer.render_frame(stage, {.size = {8, 8}, .camera = Camera{}, .view = view}).stats().gpu_bytes);
  };
  Stage empty;
  apply(compute, empty);
  const double base = bytes(empty, 0);
  {
    Stage heavy;
    apply(compute, heavy);
    heavy.place(Torus{.segments = 600}, matte(0.5f), {{0, 0, 9}});
    const double one = bytes(heavy, 0);
    EXPECT_GT(one - base, 10e6);
    EXPECT_LT(bytes(heavy, 1) - one, 0.02 * (one - base));
  }
  EXPECT_LT(bytes(empty, 0) - base, 3e6);
}

TEST(Motion, CarriesBounceLightWithAMovingSurfaceWithoutTaa) {
  // A tile rides over a sunlit floor, by several of its own widths in a frame. What its probes have gathered goes with
  // it, so they are as smooth as before; from nothing, each would have one path.
  Stage stage;
  stage.place(Quad{{400, 400}}, matte(1));
  stage.add(DirectionalLight{.intensity = pi});
  const ObjectId tile = stage.place(Quad{{1, 1}}, matte(1), {{-1.5, 2, 0}, upright});
  apply(with({{"indirect", "on"}}), stage);
  const Shot shot{{48, 24}, Camera::looking_at({0, 2, 3}, {0, 2, 0}), {"indirect"}};
  Renderer& renderer = shared_renderer(compute);
  renderer.render_still(stage, shot);
  stage.set_transform(tile, {{1.5, 2, 0}, upright});
  const Image light = renderer.render_frame(stage, shot).image("indirect");
  // It sees the floor in half of its sky.
  for (int y = 10; y < 14; ++y) {
    for (int x = 35; x < 39; ++x) EXPECT_NEAR(red_at(light, x, y), 0.5f, 0.05f);
  }
}

}  // namespace
}  // namespace rushlight
