// rushlight render: a still or a sequence.
#include "camera_path.hpp"
#include "checkpoints.hpp"
#include "core/error.hpp"
#include "levels.hpp"
#include "outputs.hpp"
#include "progress.hpp"
#include "render_options.hpp"
#include "turntable.hpp"
#include "video.hpp"

namespace rushlight::cli {
namespace {

/// A calibrated camera knows the size of its own pictures.
Size choose_size(const Scene& scene, const RenderOptions& options) {
  if (options.size) return *options.size;
  const std::optional<Camera> camera = find_camera(scene, options.view.camera);
  const auto* calibrated = camera ? std::get_if<Calibrated>(&camera->lens) : nullptr;
  return calibrated && calibrated->size != Size{} ? calibrated->size : Shot{}.size;
}

Shot make_shot(const Scene& scene, const RenderOptions& options) {
  const char* usual_buffer = holds_values(options.output) ? "light" : "picture";
  if (options.show == "picture" && holds_values(options.output)) {
    fail(ErrorCode::invalid_argument, "--show: the picture is written as .png or .jpg");
  }
  if (options.renderer == RendererKind::realtime && (options.samples || options.bounces || options.denoise)) {
    warn("--spp, --bounces and --denoise do nothing in real time; add --renderer path");
  }
  return {.size = choose_size(scene, options),
          .buffers = {options.show.empty() ? usual_buffer : options.show},
          // Films are merged with no more samples, unless more are asked for.
          .samples = options.samples || options.merged.empty() ? options.samples : 1,
          .bounces = options.bounces,
          .seed = options.seed,
          .threads = options.threads.value_or(0),
          .denoise = options.denoise};
}

/// Gives the camera for a moment at which the scene stands.
std::function<Camera(double)> direct_camera(Demo& demo, const RenderOptions& options, Size size) {
  Scene& scene = demo.scene;
  if (options.turntable) {
    const Turntable table(demo, options, size);
    if (!holds_values(options.output)) table.fix_exposure(scene, options, size);
    return [table](double time) { return table.at(time); };
  }
  if (!options.camera_path.empty()) {
    return [&, size, path = CameraPath(options.camera_path)](double time) {
      return choose_camera(scene, path.at(time, options.view), size).value();
    };
  }
  // The scene's own camera may move; one that frames the scene stays where it began.
  return [&, size, camera = std::optional<Camera>()](double) mutable {
    if (!camera || !scene.cameras().empty()) camera = choose_camera(scene, options.view, size);
    if (!camera) camera = framing_camera(scene, size);
    return *camera;
  };
}

void render_3d(const RenderOptions& options) {
  Demo demo = open_scene(options.scene, options.loading);
  Scene& scene = demo.scene;
  apply_settings(options.settings, scene.settings());
  if (!options.animation.empty()) choose_animation(scene, options.animation);
  Shot shot = make_shot(scene, options);
  const auto camera_at = direct_camera(demo, options, shot.size);

  const Checkpoints checkpoints(options);
  std::vector<FrameStats> stats;
  const auto save = [&](const Frame& frame, int number) {
    if (checkpoints.is_finished(number)) return;
    const std::string& buffer = shot.buffers.front();
    const bool as_it_is = holds_values(options.output) || buffer == "picture";
    write_image(options.output_of(number), as_it_is ? frame.image(buffer) : frame.picture(buffer));
    stats.push_back(frame.stats());
    checkpoints.end(number, frame.stats(), scene.settings());
  };

  const FrameRange range = options.frame_range();
  const double count = range.last - range.first + 1;
  Renderer renderer(options.renderer);
  Progress progress("Rendering");
  std::optional<Frame> unsaved;
  for (int number = range.first; number <= range.last; ++number) {
    go_to(demo, options.time_of(number));
    shot.camera = camera_at(options.time_of(number));
    // A real-time frame builds on those before it, so they are all drawn again. A traced one stands alone.
    const bool stands_alone = options.renderer != RendererKind::realtime;
    if (stands_alone && checkpoints.is_finished(number)) continue;
    shot.film = checkpoints.begin(number);
    shot.progress = [&](double share) { progress.show((number - range.first + share) / count); };
    const Frame frame = number == range.first || options.renderer == RendererKind::path
                            ? renderer.render_still(scene, shot)
                            : renderer.render_frame(scene, shot, static_cast<float>(options.seconds_per_frame()));
    if (unsaved) save(*unsaved, number - 1);
    // The GPU draws the next frame while this one is written. A traced frame is too costly to keep waiting.
    if (!stands_alone && number != range.last) {
      unsaved = frame;
    } else {
      save(frame, number);
    }
    shot.progress(1);
  }
  if (!options.stats.empty()) write_text(options.stats, stats_json(stats, options.renderer == RendererKind::realtime));
}

void render(const RenderOptions& options) {
  if (names_video(options.output)) return render_video(options, render);
  if (names_level(options.scene)) return render_level(options);
  check_options(options);
  render_3d(options);
}

}  // namespace

Command render_command() {
  const auto options = std::make_shared<RenderOptions>();
  return {"render", "Renders a still or a sequence", render_arguments(*options),
          [options] { render(with_implied_frames(*options)); }};
}

}  // namespace rushlight::cli
