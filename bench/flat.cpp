// The 2D renderer, beside a plain loop.
#include <algorithm>
#include <ctime>
#include <thread>

#include <fmt/core.h>
#include <hwy/targets.h>

#include "benchmarks.hpp"
#include "flat_stage.hpp"

namespace rushlight::bench {
namespace {

struct Variant {
  const char* name;
  int lights = 64;
  float softness = 0;
  float bounce = 0;
  int threads = 1;
  bool beside_plain = false;
};

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// The mean difference of the two light maps, over their mean: it shows that both did the same work.
double mean_difference(const FlatStage& stage, const std::vector<vec3>& plain) {
  const Image image = flat::Renderer().image(stage.scene, stage.view, "lightmap");
  const std::span<const float> fast = image.values<float>();
  double difference = 0, sum = 0;
  for (std::size_t at = 0; at < plain.size(); ++at) {
    difference += std::abs(fast[at * 4] - stage.scene.look().ambient.r - plain[at].r);
    sum += plain[at].r;
  }
  return difference / sum;
}

Case measure(const Variant& variant, Size size, const Options& options) {
  FlatStage stage(size, variant.lights, variant.softness);
  flat::Look look = stage.scene.look();
  look.bounce = variant.bounce;
  look.light_scale = 64.0f / static_cast<float>(variant.lights);
  stage.scene.set(look);
  const int threads = stage.view.threads = variant.threads;

  flat::Renderer renderer;
  Image picture(size, 4, PixelType::uint8);
  std::vector<flat::Stats> frames;
  std::vector<double> plain_ms;
  std::vector<vec3> plain;
  constexpr int warm_up = 5, plain_frames = 5;
  const int count = options.frames.value_or(size.height < 1000 ? 300 : 30);
  for (int frame = -warm_up; frame < count; ++frame) {
    stage.go_to_frame(frame + warm_up);
    renderer.render(stage.scene, stage.view, {picture.bytes().data(), size});
    if (frame >= 0) frames.push_back(renderer.stats());
    // The plain frames are spread among the others, so that both see the same lights and the same load.
    if (!variant.beside_plain || frame < 0 || (count - 1 - frame) % std::max(count / plain_frames, 1) != 0) continue;
    stage.prepare_plain_buffers();
    // In CPU time: on a busy machine, a long frame is interrupted more often than a short one.
    const std::clock_t start = std::clock();
    stage.light_plainly(plain);
    plain_ms.push_back(1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }

  const auto median_of = [&](double flat::Stats::*part) {
    std::vector<double> values;
    for (const flat::Stats& stats : frames) values.push_back(stats.*part);
    return median(values);
  };
  const std::int64_t targets = hwy::SupportedTargets();
  Case result{.name = fmt::format("flat/{}/{}x{}", variant.name, size.width, size.height),
              .device = fmt::format("{} of CPU, {}", threads == 1 ? "1 thread" : fmt::format("{} threads", threads),
                                    hwy::TargetName(targets & HWY_TARGETS & -(targets & HWY_TARGETS))),
              .figures = {{"frame_ms", median_of(&flat::Stats::frame_ms)}},
              .passes = {{"compose", median_of(&flat::Stats::compose_ms)},
                         {"light", median_of(&flat::Stats::light_ms)},
                         {"bounce", median_of(&flat::Stats::bounce_ms)},
                         {"finish", median_of(&flat::Stats::finish_ms)}}};
  if (variant.beside_plain) {
    result.figures.push_back({"plain_light_ms", median(plain_ms)});
    result.figures.push_back({"light_speedup", median(plain_ms) / median_of(&flat::Stats::light_ms)});
    result.figures.push_back({"difference_percent", 100 * mean_difference(stage, plain)});
  }
  if (!options.pictures.empty())
    write_image(options.pictures / fmt::format("flat-{}-{}.png", variant.name, size.height), picture);
  return result;
}

}  // namespace

void flat_lights(const Options& options, const Report& report) {
  const Variant variants[] = {{.name = "hard", .beside_plain = true},
                              {.name = "1000-lights", .lights = 1000},
                              {.name = "soft", .softness = 4},
                              {.name = "bounce", .bounce = 1},
                              {.name = "all-cores", .threads = static_cast<int>(std::thread::hardware_concurrency())}};
  for (const Size size : options.size ? std::vector{*options.size} : std::vector<Size>{{480, 270}, {1920, 1080}}) {
    for (const Variant& variant : variants) report(measure(variant, size, options));
  }
}

}  // namespace rushlight::bench
