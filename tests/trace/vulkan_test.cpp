// The tracers on Vulkan, beside those on the CPU.
#include <atomic>

#include "image/flip.hpp"
#include "light/game_effects.hpp"
#include "rushlight/demos.hpp"
#include "support/scratch_folder.hpp"
#include "trace/tracers.hpp"

namespace rushlight {

const char* const tested_backend = "vulkan";

INSTANTIATE_TEST_SUITE_P(Traced, GameEffects, testing::Values(path_tracer), testing::PrintToStringParamName());

namespace {

Frame render_on(const char* backend, RendererKind kind, Scene& scene, const Shot& shot) {
  scene.settings().set("tracer.backend", backend);
  return shared_renderer(kind == RendererKind::path ? path_tracer : whitted_tracer).render_still(scene, shot);
}

/// The mean difference between two float images, over the mean size of the second.
double mean_difference(const Image& one, const Image& other) {
  double difference = 0, size = 0;
  for (std::size_t index = 0; index < other.values<float>().size(); ++index) {
    difference += std::abs(one.values<float>()[index] - other.values<float>()[index]);
    size += std::abs(other.values<float>()[index]);
  }
  return difference / size;
}

TEST(Backends, AFilmFromOneResumesOnTheOther) {
  Scene scene = make_demo("cornell").scene;
  const ScratchFolder folder;
  Shot shot{.size = {20, 13}, .buffers = {"light", "error"}, .samples = 256, .threads = 1};
  const Frame whole = render_on("cpu", RendererKind::path, scene, shot);

  // The CPU stops within a pass, so its tiles have different counts.
  std::atomic<int> asked = 0;
  shot.film = {.checkpoint = folder / "cpu", .stop = [&] { return ++asked > 45; }};
  EXPECT_GT(render_on("cpu", RendererKind::path, scene, shot).stats().samples, 8);
  shot.samples = 200;
  shot.film = {.start_from = {folder / "cpu"}, .keep = folder / "vulkan"};
  EXPECT_EQ(render_on("vulkan", RendererKind::path, scene, shot).stats().samples, 200);
  shot.samples = 256;
  shot.film = {.start_from = {folder / "vulkan"}};
  const Frame resumed = render_on("cpu", RendererKind::path, scene, shot);
  EXPECT_TRUE(is_near(mean_color(resumed.image("light")), mean_color(whole.image("light")), 0.005f));
  EXPECT_LT(mean_difference(resumed.image("light"), whole.image("light")), 0.03);
  EXPECT_NEAR(resumed.stats().noise / whole.stats().noise, 1, 0.1);
}

TEST(Backends, TheyDevelopAndLabelAFilmAlike) {
  Scene scene = make_demo("cornell").scene;
  const ScratchFolder folder;
  Shot shot{.size = {36, 27},
            .buffers = {"picture", "light", "error", "depth", "normal", "albedo", "id", "bvh-cost"},
            .samples = 8,
            .film = {.keep = folder / "film"}};
  const Frame cpu = render_on("cpu", RendererKind::path, scene, shot);
  shot.film = {.start_from = {folder / "film"}};
  const Frame vulkan = render_on("vulkan", RendererKind::path, scene, shot);
  EXPECT_NE(vulkan.stats().device, cpu.stats().device);
  for (const char* buffer : {"light", "error", "depth", "normal", "albedo"})
    EXPECT_LT(mean_difference(vulkan.image(buffer), cpu.image(buffer)), 1e-4) << buffer;
  EXPECT_TRUE(same_bits(vulkan.image("id"), cpu.image("id")));
  EXPECT_TRUE(same_bits(vulkan.image("bvh-cost"), cpu.image("bvh-cost")));
  EXPECT_NEAR(vulkan.stats().noise, cpu.stats().noise, 1e-4);
  EXPECT_NEAR(vulkan.stats().exposure, cpu.stats().exposure, 0.01);
  EXPECT_LT(compare_images(vulkan.image(), cpu.image()).flip, 0.005);
}

TEST(Backends, WhittedsPicturesAgreeWithOrWithoutTheScreeningOfFans) {
  Scene scene = make_demo("glass").scene;
  const Shot shot{.size = {48, 27}, .buffers = {"light"}, .samples = 1};
  const Image cpu = render_on("cpu", RendererKind::whitted, scene, shot).image("light");
  const Image screened = render_on("vulkan", RendererKind::whitted, scene, shot).image("light");
  EXPECT_LT(mean_difference(screened, cpu), 0.005);
  // With this many objects, every ray is traced. They lie under the floor.
  const MeshId speck = scene.add(Quad{{0.01f, 0.01f}});
  for (int copy = 0; copy < 40; ++copy) scene.add(Object{.mesh = speck, .transform = {{0.1 * copy, -1, 0}}});
  EXPECT_LT(mean_difference(screened, render_on("vulkan", RendererKind::whitted, scene, shot).image("light")), 1e-4);
}

TEST(Backends, AutomaticTakesOnlyARealGpu) {
  Scene scene = make_demo("cornell").scene;
  const bool has_gpu = std::ranges::any_of(
      list_devices(), [](const DeviceInfo& device) { return !device.software && device.missing.empty(); });
  const auto is_on_cpu = [&] {
    return Renderer(RendererKind::path)
        .render_still(scene, {.size = {4, 4}, .buffers = {"id"}})
        .stats()
        .device.starts_with("CPU");
  };
  EXPECT_EQ(is_on_cpu(), !has_gpu);
  scene.settings().set("device", "cpu");
  EXPECT_TRUE(is_on_cpu());
}

}  // namespace
}  // namespace rushlight
