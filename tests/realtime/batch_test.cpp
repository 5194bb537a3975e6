// Many cameras in one call.
#include <dlpack/dlpack.h>

#include "realtime/rig.hpp"
#include "rushlight/views.hpp"
#include "support/errors.hpp"

namespace rushlight {
namespace {

std::vector<Viewpoint> ring_of(int count, double radius, double height, Point target = {}) {
  std::vector<Viewpoint> views;
  for (int index = 0; index < count; ++index) {
    const double turn = 0.3 + 2 * pi * index / count;
    views.push_back({Camera::looking_at({radius * std::cos(turn), height, radius * std::sin(turn)}, target)});
  }
  return views;
}

Frames render(Stage& stage, const RendererChoice& choice, std::span<const Viewpoint> views,
              const ViewsOptions& options = {}) {
  apply(choice, stage);
  return shared_renderer(choice).render_views(stage, stage.shot, views, options);
}

Frame render_alone(Stage& stage, const RendererChoice& choice, const Viewpoint& view) {
  apply(choice, stage);
  Shot shot = stage.shot;
  shot.camera = view.camera;
  shot.size = view.size.value_or(shot.size);
  return shared_renderer(choice).render_still(stage, shot);
}

/// The sum of the differences over that of the values.
double relative_error(const Image& image, const Image& expected) {
  double difference = 0, total = 0;
  for (std::size_t index = 0; index < image.values<float>().size(); ++index) {
    if (index % 4 == 3) continue;
    difference += std::abs(image.values<float>()[index] - expected.values<float>()[index]);
    total += expected.values<float>()[index];
  }
  return difference / total;
}

const Rotation downwards = Rotation::about({1, 0, 0}, -pi / 2);
const RendererChoice bouncing =
    with({{"shadows", "on"}, {"indirect", "on"}, {"reflections", "on"}, {"antialiasing", "taa"}});

TEST(Batch, EachViewHasTheLabelsOfItsCameraAlone) {
  Stage stage = Stage::matte_floor(0.5f, {0, -3, 0});
  Random random(3);
  scatter_shapes(stage, random, 40, 2.5f);
  stage.add(SphereLight{.position = {0, 2.5, 0}, .radius = 0.7f});
  stage.shot = {.size = {37, 22}, .buffers = {"depth", "id", "normal", "albedo", "position", "distance"}};
  std::vector<Viewpoint> views = ring_of(7, 6, 2);
  views[2].camera.lens = Orthographic{.height = 7};
  views[4].camera.lens = Equirectangular{};
  views[5].camera.lens = Calibrated{.fx = 12, .fy = 12, .cx = 18, .cy = 10, .fisheye = true};
  const Frames frames = render(stage, compute, views);
  ASSERT_EQ(frames.size(), views.size());
  for (std::size_t view = 0; view < views.size(); ++view) {
    const Frame alone = render_alone(stage, compute, views[view]), own = frames[view];
    EXPECT_GT(std::ranges::max(alone.image("depth").values<float>()), 0);
    for (const std::string& buffer : stage.shot.buffers)
      EXPECT_TRUE(std::ranges::equal(own.image(buffer).bytes(), alone.image(buffer).bytes()))
          << buffer << " of view " << view;
  }
}

TEST(Batch, LampsAndSunsLightAFloorByTheirClosedFormsAndCastShadows) {
  Stage stage = Stage::matte_floor(0.5f);
  stage.add(PointLight{.position = {0, 4, 0}, .intensity = 100});
  stage.add(DirectionalLight{.direction = {0.6f, -0.8f, 0}, .intensity = 5});
  // The lamp's shadow of the first lies round (4.5, 0, 0). Both shadows of the second lie round (3, 0, 0).
  stage.place(Quad{{0.5f, 0.5f}}, matte(0), {{1.875, 1.5 + 5.0 / 6, 0}});
  stage.place(Quad{{0.5f, 0.5f}}, matte(0), {{2.25, 1, 0}});
  stage.shot = {.size = {8, 8}, .buffers = {"light"}};
  const auto lamp_lux = [](double x) { return 100 * 4 / std::pow(16 + x * x, 1.5); };
  const std::array<std::pair<double, double>, 3> places{{{-2, lamp_lux(2) + 4}, {3, 0}, {4.5, 4}}};
  std::vector<Viewpoint> views;
  for (const auto& [x, lux] : places)
    views.push_back({Camera::looking_at({x, 0.5, 0.5}, {x, 0, 0}, Perspective{.vertical_fov = 0.01f})});
  const Frames frames = render(stage, with({{"shadows", "on"}}), views);
  for (std::size_t view = 0; view < views.size(); ++view)
    EXPECT_NEAR(mean_color(frames[view].image("light")).r, 0.5 * places[view].second / pi, 0.003) << "view " << view;
}

TEST(Batch, AGlowingRoomHasTheSumOfAllItsBounces) {
  Stage stage;
  Material wall = matte(0.6f);
  wall.emission = {1, 1, 1};
  wall.double_sided = true;
  stage.place(Box{{4, 3, 4}}, wall);
  stage.shot = {.size = {16, 16}, .buffers = {"light"}};
  const Frames frames = render(stage, bouncing, ring_of(3, 1, 0.3));
  for (std::size_t view = 0; view < frames.size(); ++view)
    EXPECT_TRUE(is_near(mean_color(frames[view].image("light")), {2.5f, 2.5f, 2.5f}, 0.03f));
}

TEST(Batch, NoLightComesIntoASealedRoomWhateverItsNeighboursSee) {
  Stage stage = Stage::matte_floor(0.8f, {0, -1, 0});
  Material wall = matte(0.8f);
  wall.double_sided = true;
  stage.place(Box{{3, 3, 3}}, wall);
  stage.add(DirectionalLight{.direction = {0.5f, -0.8f, 0.3f}, .intensity = 1000});
  stage.shot = {.size = {16, 16}, .buffers = {"light"}};
  std::vector<Viewpoint> views = ring_of(3, 5, 1);
  views.push_back({Camera::looking_at({1, 0, 0.5}, {-1, -1, -1})});
  const Frames frames = render(stage, bouncing, views);
  EXPECT_GT(mean_color(frames[0].image("light")).r, 20);
  EXPECT_LT(mean_color(frames[3].image("light")).r, 1e-3);
}

TEST(Batch, StillsDoNotDependOnWhatWasRenderedBeforeAndMemoryIsFlat) {
  Stage stage = Stage::matte_floor(0.8f);
  stage.place(Box{{2, 2, 2}}, matte(0.8f), {{0, 1, 0}});
  stage.add(DirectionalLight{.direction = {0.5f, -0.8f, 0.3f}, .intensity = 1000});
  stage.shot = {.size = {16, 16}, .buffers = {"light"}};
  apply(bouncing, stage);
  Renderer renderer;
  const auto take = [&](double radius) { return renderer.render_views(stage, stage.shot, ring_of(2, radius, 1)); };
  const Frame first = take(4)[1];
  const std::uint64_t bytes = take(3).stats().gpu_bytes;
  const Frame again = take(4)[1];
  EXPECT_LT(relative_error(again.image("light"), first.image("light")), 1e-4);
  EXPECT_LE(again.stats().gpu_bytes, bytes);
}

TEST(Batch, GlassMirrorsBlendingAndLampsAreAsThePathTracerHasThem) {
  Stage stage = Stage::matte_floor(0.6f);
  stage.settings().set("environment.color", "0.3,0.4,0.6");
  stage.add(DirectionalLight{.direction = {0.3f, -0.8f, -0.4f}, .intensity = 2});
  stage.add(SphereLight{.position = {0, 2.2, 0}, .radius = 0.3f});
  stage.place(Sphere{0.6f}, {.base_color = {0.9f, 0.6f, 0.3f}, .metallic = 1, .roughness = 0}, {{1.3, 0.6, 0}});
  stage.place(Sphere{0.6f}, {.base_color = {1, 1, 1}, .roughness = 0, .transmission = 1, .thickness = 1},
              {{-1.3, 0.6, 0}});
  stage.place(Box{}, {.base_color = {0.7f, 0.1f, 0.1f}, .roughness = 0.4f}, {{0, 0.5, -1.2}});
  Material veil = matte(0.2f);
  veil.alpha = 0.5f;
  veil.alpha_mode = AlphaMode::blend;
  stage.place(Quad{{1.5f, 1.5f}}, veil, {{0, 0.75, 1.3}, upright});
  stage.shot = {.size = {32, 24}, .buffers = {"light", "picture"}};
  const std::vector<Viewpoint> views = ring_of(3, 4, 2.2, {0, 0.6, 0});
  const Frames frames = render(stage, bouncing, views);
  stage.shot.samples = 256;
  const Frames truth = render(stage, path_tracer, views);
  for (std::size_t view = 0; view < views.size(); ++view) {
    EXPECT_LT(relative_error(frames[view].image("light"), truth[view].image("light")), 0.08) << "view " << view;
    // The tracer's meter looks straight through the glass, and so at other things.
    EXPECT_NEAR(frames.exposures()[view], truth.exposures()[view], 0.15) << "view " << view;
  }
}

TEST(Batch, OcclusionDarkensTheFootOfAWallByHalf) {
  Stage stage = Stage::matte_floor(0.01f);
  stage.settings().set("environment.color", "100,100,100");
  stage.place(Box{{1, 20, 20}}, matte(0.01f), {{-0.5, 0, 0}});
  stage.shot = {.size = {128, 128}, .buffers = {"light"}};
  const Viewpoint view{{.position = {2, 5, 0}, .rotation = downwards, .lens = Orthographic{.height = 4}}};
  const Frame frame = render(stage, with({{"ao", "on"}}), {&view, 1})[0];
  EXPECT_NEAR(mean_red(frame.image("light"), {0, 0}, {1, 128}), 0.5, 0.05);
  EXPECT_NEAR(mean_red(frame.image("light"), {80, 0}, {128, 128}), 1, 1e-3);
}

TEST(Batch, AnEdgeBetweenTwoLightsIsAsSmoothAsThePixelsCoverage) {
  // A shelf under a sky, above a floor that black walls shade. Its edge slants across a column of pixels.
  Stage stage = Stage::matte_floor(0.5f);
  stage.settings().set("environment.color", "10,10,10");
  stage.place(Quad{{2, 60}}, matte(0.5f), {{-1, 2, 0}, Rotation::about({0, 1, 0}, 1.0f / 32)});
  for (const double x : {-0.7, 0.7}) stage.place(Box{{1, 1.9f, 60}}, matte(0), {{x, 0.95, 0}});
  stage.shot = {.size = {16, 32}, .buffers = {"light"}};
  const Viewpoint view{{.position = {0, 5, 0}, .rotation = downwards, .lens = Orthographic{.height = 0.2f}}};
  const Frame frame = render(stage, bouncing, {&view, 1})[0];
  stage.shot.samples = 1024;
  const Frame truth = render(stage, path_tracer, {&view, 1})[0];
  float worst = 0;
  for (int y = 0; y < 32; ++y) {
    for (int x = 0; x < 16; ++x)
      worst = std::max(worst, std::abs(red_at(frame.image("light"), x, y) - red_at(truth.image("light"), x, y)));
  }
  EXPECT_LT(worst, 0.2 * 5);
}

TEST(Batch, UnlitColoursKeepTheirValuesAndAClearSkyItsAlpha) {
  Stage stage;
  stage.settings().set("exposure", "12");
  stage.place(Box{}, {.base_color = {1, 0.2159f, 0}, .unlit = true});
  stage.shot = {.size = {16, 16}, .buffers = {"picture"}};
  std::vector<Viewpoint> views = ring_of(2, 3, 1);
  views[1].settings = {{"background", "transparent"}};
  const Frames frames = render(stage, compute, views);
  for (std::size_t view = 0; view < views.size(); ++view) {
    const Frame frame = frames[view];
    const std::span<const std::uint8_t> pixels = frame.image().values<std::uint8_t>();
    EXPECT_EQ(pixels[4 * (8 * 16 + 8)], 255);
    EXPECT_NEAR(pixels[4 * (8 * 16 + 8) + 1], 128, 1);
    EXPECT_EQ(pixels[3], view == 0 ? 255 : 0);
  }
}

class BatchOf : public testing::TestWithParam<std::pair<RendererChoice, bool>> {};

// A view of a floor under a sky of luminance L shows albedo times L, so its picture tells the exposure that it had.
TEST_P(BatchOf, ViewsHaveTheirOwnSizesAndSettingsAndMayShareAnExposure) {
  const auto& [choice, are_frames] = GetParam();
  Stage stage = Stage::matte_floor(0.5f);
  stage.settings().set("environment.color", "10,10,10");
  stage.settings().set("exposure", "auto");
  stage.settings().set("tonemap", "none");
  stage.shot = {.size = {8, 6}, .buffers = {"picture", "light"}, .samples = 16};
  std::vector<Viewpoint> views = ring_of(4, 0.2, 2);
  views[1].size = {5, 9};
  views[2].settings = views[3].settings = {{"environment.color", "2.5,2.5,2.5"}};
  views[3].exposure_from = 0;
  const Frames frames = render(stage, choice, views, {are_frames ? std::optional(0.1f) : std::nullopt});
  EXPECT_EQ(frames[1].image().size(), (Size{5, 9}));
  for (std::size_t view = 0; view < views.size(); ++view)
    EXPECT_NEAR(mean_color(frames[view].image("light")).r, view < 2 ? 5 : 1.25, 0.03);
  const std::vector<double>& exposures = frames.exposures();
  EXPECT_NEAR(exposures[0] - exposures[2], 2, 0.1);
  EXPECT_NEAR(exposures[3], exposures[0], 1e-5);
  const double shown = 1.25 / (1.2 * std::exp2(exposures[0]));
  EXPECT_NEAR(frames[3].image().values<std::uint8_t>()[0], 255 * (1.055 * std::pow(shown, 1 / 2.4) - 0.055), 2.5);
  EXPECT_TRUE(fails_with("the views differ in size", [&] { frames.stack(); }));
}

INSTANTIATE_TEST_SUITE_P(Each, BatchOf,
                         testing::Values(std::pair(compute, false), std::pair(compute, true),
                                         std::pair(path_tracer, false)));

TEST(Batch, AStackAndItsTensorHoldTheViewsInOrderHoweverTheyWereSplit) {
  Stage stage = Stage::matte_floor(0.5f);
  // More pixels than a software driver takes at once.
  stage.shot = {.size = {64, 48}, .buffers = {"depth", "normal"}};
  std::vector<Viewpoint> views;
  for (int height = 1; height <= 100; ++height)
    views.push_back({{.position = {0, 0.1 * height, 0}, .rotation = downwards}});
  DLManagedTensor* tensor = nullptr;
  {
    const Frames frames = render(stage, compute, views);
    const ImageStack depths = frames.stack("depth");
    ASSERT_EQ(depths.views, 100u);
    for (std::size_t view = 0; view < depths.views; ++view)
      EXPECT_NEAR(static_cast<const float*>(depths.data)[(view + 1) * 64 * 48 - 1], 0.1 * static_cast<double>(view + 1),
                  1e-4);
    tensor = frames.dlpack("normal");
  }
  const DLTensor& normals = tensor->dl_tensor;
  EXPECT_EQ(std::vector(normals.shape, normals.shape + normals.ndim), (std::vector<std::int64_t>{100, 48, 64, 3}));
  EXPECT_EQ(normals.device.device_type, kDLCPU);
  EXPECT_NEAR(static_cast<const float*>(normals.data)[100 * 48 * 64 * 3 - 2], 1, 1e-4);
  destroy_tensor(tensor);
}

/// A box that slides under a shadowed lamp and a sun, in three views. Returns the last frame of each.
std::vector<Frame> film_of(bool together, int& shadow_faces) {
  Stage stage = Stage::matte_floor(0.6f);
  const ObjectId box = stage.place(Box{}, matte(0.8f));
  stage.add(PointLight{.position = {0, 4, 0}, .intensity = 100, .range = 12});
  stage.add(DirectionalLight{.direction = {0.5f, -0.8f, 0.3f}, .intensity = 3});
  apply(with({{"shadows", "on"},
              {"shadows.method", "maps"},
              {"indirect", "on"},
              {"antialiasing", "taa"},
              {"quality", "low"}}),
        stage);
  Renderer& renderer = shared_renderer(compute);
  const std::vector<Viewpoint> views = ring_of(3, 4, 3);
  std::vector<Frame> last;
  for (int step = 0; step < 6; ++step) {
    stage.set_transform(box, {{0.2 * step - 1, 0.5, 0.5}});
    Shot shot{.size = {32, 24}, .buffers = {"light", "motion"}};
    last.clear();
    if (together) {
      const Frames frames = renderer.render_views(stage, shot, views, {1.0f / 60});
      for (std::size_t view = 0; view < views.size(); ++view) last.push_back(frames[view]);
      shadow_faces = frames.stats().shadow_faces_static;
      continue;
    }
    for (shadow_faces = 0; shot.view < views.size(); ++shot.view) {
      shot.camera = views[shot.view].camera;
      shadow_faces += last.emplace_back(renderer.render_frame(stage, shot)).stats().shadow_faces_static;
    }
  }
  return last;
}

TEST(Batch, SequencesKeepTheirOwnMotionAndDrawTheLampsMapsOnce) {
  int faces_together = 0, faces_in_turn = 0;
  const std::vector<Frame> together = film_of(true, faces_together), in_turn = film_of(false, faces_in_turn);
  for (std::size_t view = 0; view < together.size(); ++view) {
    EXPECT_TRUE(std::ranges::any_of(together[view].image("motion").values<float>(),
                                    [](float pixels) { return std::abs(pixels) > 0.2f; }));
    EXPECT_EQ(share_differing<float>(together[view].image("motion"), in_turn[view].image("motion"), 1e-4), 0);
    EXPECT_LT(relative_error(together[view].image("light"), in_turn[view].image("light")), 0.02);
  }
  EXPECT_GT(faces_together, 0);
  EXPECT_EQ(3 * faces_together, faces_in_turn);
}

TEST(Batch, MistakesNameTheView) {
  Stage stage;
  const auto fails_after = [&](const char* message, const auto& change) {
    std::vector<Viewpoint> views = ring_of(3, 1, 1);
    change(views);
    return fails_with(message, [&] { render(stage, compute, views); });
  };
  EXPECT_TRUE(fails_after("at least one", [](auto& views) { views.clear(); }));
  EXPECT_TRUE(fails_after("views[1]: exposure_from", [](auto& views) { views[1].exposure_from = 1; }));
  EXPECT_TRUE(fails_after("views[2]: width", [](auto& views) { views[2].size = Size{0, 4}; }));
  EXPECT_TRUE(fails_after("views[2]: view", [](auto& views) { views[0].view = views[2].view = 5; }));
  EXPECT_TRUE(fails_after("views[0]: device", [](auto& views) { views[0].settings = {{"device", "1"}}; }));
  EXPECT_TRUE(
      fails_after("views[1]: camera", [](auto& views) { views[1].camera.lens = Perspective{.vertical_fov = 0}; }));
  EXPECT_TRUE(fails_with("on_gpu", [&] { render(stage, path_tracer, ring_of(1, 1, 1), {.on_gpu = true}); }));
}

}  // namespace
}  // namespace rushlight
