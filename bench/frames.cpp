#include "frames.hpp"

#include <algorithm>
#include <chrono>
#include <map>

#include "rushlight/renderer.hpp"

namespace rushlight::bench {
namespace {

using Clock = std::chrono::steady_clock;

double ms_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

double percentile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[std::min(static_cast<std::size_t>(share * static_cast<double>(values.size())), values.size() - 1)];
}

bool is_software(const std::string& name) {
  return std::ranges::any_of(list_devices(),
                             [&](const DeviceInfo& device) { return device.name == name && device.software; });
}

/// A pass that a frame skips counts as 0 there, so passes are given as means.
std::vector<Figure> mean_passes(const std::vector<Frame>& frames) {
  std::vector<Figure> passes;
  for (const Frame& frame : frames) {
    for (const auto& [name, ms] : frame.stats().passes) {
      auto pass = std::ranges::find(passes, name, &Figure::name);
      if (pass == passes.end()) pass = passes.insert(pass, {name});
      pass->value += ms / static_cast<double>(frames.size());
    }
  }
  return passes;
}

void summarize(const std::vector<Frame>& frames, Case& result) {
  std::vector<double> gpu_ms, cpu_ms;
  const auto count = static_cast<double>(frames.size());
  double most_bytes = 0, static_faces = 0, dynamic_faces = 0;
  for (const Frame& frame : frames) {
    const FrameStats& stats = frame.stats();
    gpu_ms.push_back(stats.gpu_ms);
    cpu_ms.push_back(stats.cpu_ms);
    most_bytes = std::max(most_bytes, static_cast<double>(stats.gpu_bytes));
    static_faces += stats.shadow_faces_static / count;
    dynamic_faces += stats.shadow_faces_dynamic / count;
  }
  result.figures = {{"gpu_ms", percentile(gpu_ms, 0.5)},
                    {"gpu_p99_ms", percentile(gpu_ms, 0.99)},
                    {"cpu_ms", percentile(cpu_ms, 0.5)},
                    {"gpu_mib", most_bytes / (1 << 20)}};
  if (static_faces + dynamic_faces == 0) return;
  result.figures.insert(result.figures.end(), {{"static_faces", static_faces}, {"dynamic_faces", dynamic_faces}});
}

}  // namespace

void turn_effects_off(Settings& settings) {
  for (const char* key : {"shadows", "ao", "reflections", "indirect", "bloom"}) settings.set(key, "off");
  settings.set("antialiasing", "none");
}

Case time_frames(std::string name, Demo& demo, const Options& options, int frames, Pace pace) {
  Scene& scene = demo.scene;
  if (options.apply_settings) options.apply_settings(scene.settings());
  Renderer renderer;
  Shot shot{.size = {16, 9}, .camera = options.camera, .buffers = {}};
  Case result{.name = std::move(name), .device = renderer.render_still(scene, shot).stats().device};
  const bool software = is_software(result.device);
  shot.size = options.size.value_or(software ? Size{480, 270} : Size{1920, 1080});
  frames = options.frames.value_or(software ? 3 : frames);
  const int warm_up = software ? 2 : 60;

  const auto go_to = [&](int frame) {
    scene.set_time(frame / 60.0);
    if (demo.animate) demo.animate(scene, frame / 60.0);
  };
  std::vector<Frame> timed;
  std::vector<double> edit_ms, wall_ms;
  Clock::time_point start;
  for (int frame = 0; frame < warm_up + frames; ++frame) {
    const Clock::time_point before_edit = Clock::now();
    if (frame == warm_up) start = before_edit;
    go_to(frame);
    edit_ms.push_back(ms_since(before_edit));
    const Frame rendered = renderer.render_frame(scene, shot);
    if (frame == warm_up - 1 || pace == Pace::one_at_a_time) rendered.stats();
    if (frame < warm_up) continue;
    timed.push_back(rendered);
    wall_ms.push_back(ms_since(before_edit));
  }
  summarize(timed, result);
  const double wall = pace == Pace::overlapped ? ms_since(start) / frames : percentile(wall_ms, 0.5);
  result.figures.insert(result.figures.begin() + 3, {{"edit_ms", percentile(edit_ms, 0.5)}, {"wall_ms", wall}});

  // Timed passes do not overlap, so they get some frames of their own.
  shot.time_passes = true;
  timed.clear();
  for (int frame = 0; frame <= frames / 4; ++frame) {
    go_to(warm_up + frames + frame);
    timed.push_back(renderer.render_frame(scene, shot));
  }
  result.passes = mean_passes(timed);

  if (!options.pictures.empty()) {
    std::string file = result.name + ".png";
    std::ranges::replace(file, '/', '-');
    shot.buffers = {"picture"};
    write_image(options.pictures / file, renderer.render_frame(scene, shot).image());
  }
  return result;
}

}  // namespace rushlight::bench
