#include "shoot.hpp"

#include "camera_path.hpp"
#include "core/error.hpp"
#include "outputs.hpp"
#include "turntable.hpp"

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
  const std::vector<LightId> lights = scene.lights();
  if (options.light && *options.light >= std::ssize(lights)) {
    fail(ErrorCode::invalid_argument, "--light: there is no light {}; the scene has {}", *options.light, lights.size());
  }
  return {.size = choose_size(scene, options),
          .buffers = {options.show.empty() ? usual_buffer : options.show},
          .inspected_light = options.light ? lights[*options.light] : LightId{},
          .time_passes = !options.stats.empty(),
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

}  // namespace

Shoot::Shoot(const RenderOptions& options)
    : options_(options), demo_(open_scene(options.scene, options.loading)), renderer_(options.renderer) {
  if (options.flashlight) add_flashlight(demo_.scene);
  apply_settings(options.settings, demo_.scene.settings());
  if (!options.animation.empty()) choose_animation(demo_.scene, options.animation);
  shot = make_shot(demo_.scene, options);
  camera_at_ = direct_camera(demo_, options, shot.size);
  pose(options.frame_range().first);
}

void Shoot::pose(int frame) {
  go_to(demo_, options_.time_of(frame));
  shot.camera = camera_at_(options_.time_of(frame));
}

Frame Shoot::draw(bool follows_on) {
  // As a still, a path-traced frame does not depend on which frames were drawn before it, even in its rounding.
  if (!follows_on || options_.renderer == RendererKind::path) return renderer_.render_still(demo_.scene, shot);
  return renderer_.render_frame(demo_.scene, shot, static_cast<float>(options_.seconds_per_frame()));
}

void Shoot::write(const Frame& frame, const std::filesystem::path& path) const {
  const std::string& buffer = shot.buffers.front();
  write_image(path, holds_values(options_.output) || buffer == "picture" ? frame.image(buffer) : frame.picture(buffer));
}

}  // namespace rushlight::cli
