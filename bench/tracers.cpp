// The ray tracers' speed, on whichever back end `tracer.backend` takes.
#include <algorithm>
#include <chrono>

#include "benchmarks.hpp"
#include "rushlight/renderer.hpp"

namespace rushlight::bench {
namespace {

/// A renderer that has built its trees and compiled its shaders for a scene.
class WarmTracer {
 public:
  WarmTracer(RendererKind kind, Demo demo, const Options& options) : scene(std::move(demo.scene)), renderer_(kind) {
    if (options.apply_settings) options.apply_settings(scene.settings());
    shot = {.size = {16, 9}, .camera = options.camera, .samples = 1};
    device = renderer_.render_still(scene, shot).stats().device;
    is_gpu = std::ranges::any_of(list_devices(),
                                 [&](const DeviceInfo& info) { return info.name == device && !info.software; });
    shot.size = options.size.value_or(is_gpu ? Size{1920, 1080} : Size{240, 135});
  }

  /// The seconds that a finished picture takes, with a new seed so that it starts from nothing.
  double time_still() {
    ++shot.seed;
    const auto start = std::chrono::steady_clock::now();
    stats = renderer_.render_still(scene, shot).stats();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  /// From one more picture, since timed passes do not overlap.
  Case report(const std::string& name, std::vector<Figure> figures, const Options& options) {
    Case result{name, device, std::move(figures)};
    shot.time_passes = true;
    ++shot.seed;
    const Frame frame = renderer_.render_still(scene, shot);
    for (const auto& [pass, ms] : frame.stats().passes) result.passes.push_back({pass, ms});
    std::string file = name + ".png";
    std::ranges::replace(file, '/', '-');
    if (!options.pictures.empty()) write_image(options.pictures / file, frame.image());
    return result;
  }

  Scene scene;
  Shot shot;
  std::string device;
  bool is_gpu;
  FrameStats stats;

 private:
  Renderer renderer_;
};

}  // namespace

void path(const Options& options, const Report& report) {
  WarmTracer tracer(RendererKind::path, options.model ? options.model() : make_demo("cornell"), options);
  tracer.shot.samples = options.samples.value_or(tracer.is_gpu ? 64 : 8);
  tracer.shot.bounces = options.bounces.value_or(8);
  tracer.time_still();  // An idle GPU takes a while to raise its clock.
  const double seconds = tracer.time_still();
  const double samples = 1e-6 * tracer.shot.size.width * tracer.shot.size.height * *tracer.shot.samples;
  report(tracer.report("path/" + (options.model ? options.model_name : "cornell"),
                       {{"msamples_per_s", samples / seconds},
                        {"wall_ms", 1e3 * seconds},
                        {"gpu_ms", tracer.stats.gpu_ms},
                        {"gpu_mib", static_cast<double>(tracer.stats.gpu_bytes) / (1 << 20)},
                        {"noise", tracer.stats.noise}},
                       options));
}

void whitted(const Options& options, const Report& report) {
  WarmTracer tracer(RendererKind::whitted, options.model ? options.model() : make_demo("glass"), options);
  tracer.shot.samples = options.samples;
  tracer.shot.bounces = options.bounces;
  std::vector<double> seconds(options.frames.value_or(tracer.is_gpu ? 60 : 3));
  for (double& each : seconds) each = tracer.time_still();
  std::ranges::sort(seconds);
  const double median = seconds[seconds.size() / 2];
  report(tracer.report("whitted/" + (options.model ? options.model_name : "glass"),
                       {{"frames_per_s", 1 / median}, {"wall_ms", 1e3 * median}, {"gpu_ms", tracer.stats.gpu_ms}},
                       options));
}

}  // namespace rushlight::bench
