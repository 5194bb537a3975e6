// `bench error` as a whole, its walk and its references.
#include <map>

#include "core/math.hpp"
#include "error/reference.hpp"
#include "error/walk.hpp"
#include "frames.hpp"
#include "support/errors.hpp"
#include "support/options.hpp"
#include "support/scratch_folder.hpp"
#include "support/stage.hpp"

namespace rushlight::bench {
namespace {

/// A floor of albedo 0.5 under 100 lux, seen from a height of 1 m, 45° down.
Stage sunlit_floor() {
  Stage stage = Stage::matte_floor(0.5f);
  stage.add(DirectionalLight{.intensity = 100});
  stage.add(Camera::looking_at({0, 1, 0}, {0, 0, -1}));
  return stage;
}

std::vector<std::filesystem::path> files_in(const ScratchFolder& folder) {
  return {std::filesystem::directory_iterator(folder.path()), {}};
}

std::map<std::string, double> figures_of(const Options& options) {
  std::map<std::string, double> figures;
  error(options, [&](const Case& result) {
    for (const auto& [name, value] : result.figures) figures[name] = value;
  });
  return figures;
}

TEST(Reference, IsKeptUntilWhatItDependsOnChanges) {
  SKIP_WITHOUT(RUSHLIGHT_OPENEXR);
  const ScratchFolder folder;
  Stage stage = sunlit_floor();
  Shot shot{.size = {24, 16}, .samples = 2};
  const Reference first = find_reference(stage, shot, folder.path());
  EXPECT_NEAR(mean_color(first.light).g, 50 / pi, 0.02);
  EXPECT_LT(first.noise, 0.002);
  ASSERT_EQ(files_in(folder).size(), 1u);

  shot.samples = 64;
  stage.settings().set("shadows", "off");
  EXPECT_EQ(find_reference(stage, shot, folder.path()).samples, 2) << "it was clean enough";
  stage.settings().set("lights.scale", 1e6);
  EXPECT_NEAR(mean_color(find_reference(stage, shot, folder.path()).light).g, 50e6 / pi, 2e4);
  shot.bounces = 0;
  find_reference(stage, shot, folder.path());
  shot.camera = Camera::looking_at({0, 2, 0}, {0, 0, -1});
  find_reference(stage, shot, folder.path());
  EXPECT_EQ(files_in(folder).size(), 4u);
}

TEST(Reference, IsTracedAgainIfItIsNoisyOrDamaged) {
  SKIP_WITHOUT(RUSHLIGHT_OPENEXR);
  const ScratchFolder folder;
  Demo demo = make_demo("cornell");
  const Reference few = find_reference(demo.scene, {.size = {16, 16}, .samples = 1}, folder.path());
  EXPECT_GT(few.noise, reference_noise_limit);
  const Reference more = find_reference(demo.scene, {.size = {16, 16}, .samples = 16}, folder.path());
  EXPECT_EQ(more.samples, 16);
  EXPECT_LT(more.noise, few.noise);

  const WarningLog warnings;
  std::filesystem::resize_file(files_in(folder).at(0), 400);
  EXPECT_EQ(find_reference(demo.scene, {.size = {16, 16}, .samples = 2}, folder.path()).samples, 2);
  EXPECT_EQ(warnings.messages.size(), 1u);
}

TEST(Walk, ArrivesAtTheCameraAndKeepsClearOfWalls) {
  for (const bool walled : {false, true}) {
    Stage stage = sunlit_floor();
    if (walled) stage.place(Box{{20, 20, 0.02f}}, matte(0.5f), {{0, 0, 0.1}});
    Demo demo{std::move(stage)};
    EXPECT_FALSE(camera_moves(demo));
    const Camera goal = camera_of(demo.scene, {});
    add_walk(demo, goal, {32, 24}, 2);
    EXPECT_TRUE(camera_moves(demo));
    // The middle of the picture is the square root of 2 m away, and the walk is a quarter of that a second.
    const Point start = camera_of(demo.scene, {}).position;
    EXPECT_NEAR(start.z, walled ? -std::sqrt(0.5) : std::sqrt(0.5), 0.03);
    go_to(demo, 2);
    EXPECT_EQ(camera_of(demo.scene, {}).position, goal.position);
    EXPECT_EQ(camera_of(demo.scene, {}).rotation, goal.rotation);
  }
}

TEST(BenchError, FindsExactLightExactAndLeakedLightWrong) {
  const ScratchFolder folder;
  Options options{.model = [] { return Demo{sunlit_floor()}; },
                  .model_name = "floor",
                  .size = Size{24, 16},
                  .apply_settings = turn_effects_off,
                  .pictures = folder.path(),
                  .samples = 8};
  std::map<std::string, double> figures = figures_of(options);
  EXPECT_GT(figures.at("gpu_ms"), 0);
  EXPECT_NEAR(figures.at("light_percent"), 100, 0.1);
  EXPECT_NEAR(figures.at("still_light_percent"), 100, 0.1);
  EXPECT_LT(figures.at("flip"), 0.01) << "less than one level of 255 would give";
  EXPECT_LT(figures.at("flicker_percent"), 0.001);
  EXPECT_EQ(figures.at("direct_lag_frames"), 1);
  EXPECT_EQ(figures.at("moved_lag_frames"), 1);
  EXPECT_EQ(read_image(folder / "error-floor-flip.png").size(), (Size{72, 16}));

  // Without shadows a second sun shines through a roof, and doubles the light. No exposure may hide that.
  options.model = [] {
    Stage stage = Stage::matte_floor(0.5f);
    stage.add(DirectionalLight{.intensity = 100, .cast_shadows = false});
    stage.add(DirectionalLight{.intensity = 100});
    stage.place(Box{{40, 0.1f, 40}}, matte(0), {{0, 5, 0}});
    stage.add(Camera::looking_at({0, 1, 0}, {0, 0, -1}));
    return Demo{std::move(stage)};
  };
  figures = figures_of(options);
  EXPECT_NEAR(figures.at("light_percent"), 200, 0.2);
  EXPECT_GT(figures.at("flip"), 0.3);
}

}  // namespace
}  // namespace rushlight::bench
