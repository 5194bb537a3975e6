#include "frames.hpp"

#include <algorithm>
#include <chrono>
#include <map>

#include "core/files.hpp"
#include "error/changes.hpp"
#include "error/judge.hpp"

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
                    {"cpu_p99_ms", percentile(cpu_ms, 0.99)},
                    {"gpu_mib", most_bytes / (1 << 20)}};
  if (static_faces + dynamic_faces == 0) return;
  result.figures.insert(result.figures.end(), {{"static_faces", static_faces}, {"dynamic_faces", dynamic_faces}});
}

}  // namespace

void turn_effects_off(Settings& settings) {
  for (const char* key : {"shadows", "ao", "reflections", "indirect", "bloom"}) settings.set(key, "off");
  settings.set("antialiasing", "none");
}

Camera camera_of(const Scene& scene, const Options& options) {
  if (options.camera) return *options.camera;
  const std::vector<CameraId> own = scene.cameras();
  return own.empty() ? framing_camera(scene, options.size.value_or(Size{1920, 1080})) : scene.get(own.front());
}

void go_to(Demo& demo, double seconds) {
  demo.scene.set_time(seconds);
  if (demo.animate) demo.animate(demo.scene, seconds);
}

Playback::Playback(std::string name, Demo& demo, const Options& options, int frames)
    : shot{.size = {16, 9}, .camera = options.camera, .buffers = {}}, demo_(demo) {
  if (options.apply_settings) options.apply_settings(demo.scene.settings());
  result = {.name = std::move(name), .device = renderer.render_still(demo.scene, shot).stats().device};
  on_software = is_software(result.device);
  shot.size = options.size.value_or(on_software ? Size{480, 270} : Size{1920, 1080});
  frames_ = options.frames.value_or(on_software ? 3 : frames);
  warm_up_ = on_software ? 2 : 60;
}

Frame Playback::play(Pace pace, std::vector<std::string> buffers) {
  std::vector<Frame> timed;
  std::vector<double> edit_ms, edit_and_cpu_ms, wall_ms;
  Clock::time_point start;
  for (int frame = 0; frame < warm_up_ + frames_; ++frame) {
    const Clock::time_point before_edit = Clock::now();
    if (frame == warm_up_) start = before_edit;
    go_to(demo_, static_cast<double>(frame) / frames_per_second);
    edit_ms.push_back(ms_since(before_edit));
    const Frame rendered = renderer.render_frame(demo_.scene, shot);
    if (frame == warm_up_ - 1 || pace == Pace::one_at_a_time) rendered.stats();
    if (frame < warm_up_) continue;
    timed.push_back(rendered);
    wall_ms.push_back(ms_since(before_edit));
  }
  summarize(timed, result);
  const double wall = pace == Pace::overlapped ? ms_since(start) / frames_ : percentile(wall_ms, 0.5);
  for (int frame = 0; frame < frames_; ++frame)
    edit_and_cpu_ms.push_back(edit_ms[warm_up_ + frame] + timed[frame].stats().cpu_ms);
  result.figures.insert(result.figures.begin() + 4, {{"edit_ms", percentile(edit_ms, 0.5)},
                                                     {"edit_and_cpu_ms", percentile(edit_and_cpu_ms, 0.5)},
                                                     {"wall_ms", wall}});

  go_to(demo_, last_seconds());
  Shot kept = shot;
  kept.buffers = std::move(buffers);
  return renderer.render_frame(demo_.scene, kept);
}

void Playback::time_passes() {
  Shot timing = shot;
  timing.time_passes = true;
  std::vector<Frame> timed;
  for (int frame = 0; frame <= frames_ / 4; ++frame) {
    go_to(demo_, last_seconds() + (frame + 1.0) / frames_per_second);
    timed.push_back(renderer.render_frame(demo_.scene, timing));
  }
  result.passes = mean_passes(timed);
}

std::filesystem::path picture_path(const Options& options, std::string name) {
  std::ranges::replace(name, '/', '-');
  return options.pictures / path_from_utf8(name + ".png");
}

std::vector<std::string> buffers_to_finish(const Options& options) {
  if (options.judge) return Judge::buffers();
  return options.pictures.empty() ? std::vector<std::string>{} : std::vector<std::string>{"picture"};
}

Case finish_case(Playback& playback, const Frame& last, const Options& options) {
  if (options.judge) {
    Scene& scene = playback.scene();
    const Judge judge(scene, playback, options);
    judge.add_error(last, "", playback.result);
    if (options.judge_changes) {
      Shot still = playback.shot;
      still.buffers = Judge::buffers();
      judge.add_error(playback.renderer.render_still(scene, still), "still_", playback.result);
      add_flicker(scene, playback, last.image("depth"), judge.exposure());
      add_lag(scene, playback, last.image("depth"), judge.exposure());
    }
  } else if (!options.pictures.empty()) {
    write_image(picture_path(options, playback.result.name), last.image());
  }
  playback.time_passes();
  return playback.result;
}

void time_frames(const Report& report, std::string name, Demo& demo, const Options& options, int frames, Pace pace) {
  if (!options.wants(name)) return;
  Playback playback(std::move(name), demo, options, frames);
  report(finish_case(playback, playback.play(pace, buffers_to_finish(options)), options));
}

}  // namespace rushlight::bench
