#include "render_session.hpp"

#include <algorithm>
#include <atomic>

#include "camera_path.hpp"
#include "core/error.hpp"
#include "image/codecs.hpp"
#include "scene/scene_data.hpp"
#include "turntable.hpp"
#include "view/ground.hpp"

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
  if (options.renderer == RendererKind::realtime && (options.samples || options.bounces || options.denoise)) {
    warn("--spp, --bounces and --denoise do nothing in real time; add --renderer path");
  }
  const std::vector<LightId> lights = scene.lights();
  if (options.light && *options.light >= std::ssize(lights)) {
    fail(ErrorCode::invalid_argument, "--light: there is no light {}; the scene has {}", *options.light, lights.size());
  }
  return {.size = choose_size(scene, options),
          .buffers = options.buffers(),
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
std::function<Camera(double)> direct_camera(Demo& demo, const RenderOptions& options, Size size, Renderer& renderer) {
  Scene& scene = demo.scene;
  if (options.turntable) {
    const Turntable table(demo, options, size);
    if (!std::ranges::all_of(options.outputs(), &Output::holds_values))
      table.fix_exposure(scene, options, size, renderer);
    return [table](double time) { return table.at(time); };
  }
  if (!options.camera_path.empty()) {
    return [&, size, path = CameraPath(options.camera_path)](double time) {
      return choose_camera(scene, path.at(time, options.view), size);
    };
  }
  // The scene's own camera may move. Any other is placed once, as at time 0 whichever frames are rendered.
  CameraChoice choice = options.view;
  choice.for_sequence = options.frames.has_value();
  go_to(demo, options.time_of(0));
  const Camera first = choose_camera(scene, choice, size);
  if (!find_camera(scene, choice.camera)) return [first](double) { return first; };
  return [&, size, choice](double) { return choose_camera(scene, choice, size); };
}

/// So that it does not jump with the model, whichever frames are rendered.
void fix_ground(Demo& demo) {
  const SettingValues settings = values_of(demo.scene.settings());
  if (settings.ground == GroundKind::none || settings.ground_height) return;
  go_to(demo, 0);
  if (const std::optional<double> lowest = lowest_in_clips(SceneData::of(demo.scene), settings))
    demo.scene.settings().set("ground.height", *lowest);
}

}  // namespace

Demo open_job(const RenderOptions& options) {
  Demo demo = open_scene(options.scene, options.loading);
  if (options.flashlight) add_flashlight(demo.scene);
  apply_settings(options.settings, demo.scene.settings());
  if (!options.animation.empty()) choose_animation(demo.scene, options.animation);
  if (!options.variant.empty()) at_place("--variant", [&] { choose_variant(demo.scene, options.variant); });
  return demo;
}

Demo open_job(const RenderOptions& options, JobDigest& job) {
  Demo demo = open_job(options);
  job.end_loading(demo.scene.settings());
  return demo;
}

std::vector<std::filesystem::path> inputs_of(const Scene& scene, const JobDigest& job) {
  std::vector<std::filesystem::path> files = job.files();
  std::ranges::copy(SceneData::of(scene).origins.inputs->list(), std::back_inserter(files));
  return files;
}

Image output_image(const Frame& frame, const Output& output) {
  const std::string buffer = output.buffer();
  return output.holds_values() || buffer == "picture" ? frame.image(buffer) : frame.picture(buffer);
}

std::vector<std::byte> encode_output(const RenderOptions& options, const Output& output, const Image& image) {
  if (!output.is_16_bit()) return encode_image(options.output_of(0, output), image);
  const DepthPng png = encode_depth_png(image, options.depth_scale.value_or(millimetres_per_metre));
  static std::atomic_flag has_warned;  // Once is enough, for all of a call's frames and scenes.
  if (png.has_lost_pixels && !has_warned.test_and_set()) {
    warn(
        "{}: what is beyond {:g} m does not fit in 16 bits, and is written as 0; a lower --depth-scale reaches further",
        output.name, png.range);
  }
  return png.file;
}

RenderSession::RenderSession(const RenderOptions& options, Demo demo, std::shared_ptr<Renderer> renderer)
    : options_(options),
      demo_(std::move(demo)),
      renderer_(renderer ? std::move(renderer) : std::make_shared<Renderer>(options.renderer)) {
  if (options.frames) fix_ground(demo_);
  shot = make_shot(demo_.scene, options);
  camera_at_ = direct_camera(demo_, options, shot.size, *renderer_);
  const std::optional<Camera> own = find_camera(demo_.scene, options.view.camera);
  shutter_ = options.shutter.value_or(own ? own->shutter : 0);
  pose(options.frame_range().first);
}

void RenderSession::aim_at_next_frame(double time) {
  shot.next_seconds = options_.seconds_per_frame();
  go_to(demo_, time + *shot.next_seconds);
  shot.next_camera = camera_at_(time + *shot.next_seconds);
  // A renderer can play clips by itself, but not a demo's script.
  if (demo_.animate) shot.next_scene = (next_scene_ = demo_.scene.snapshot()).get();
  if (options_.turntable || !options_.camera_path.empty())
    shot.camera_path = [this, time](double seconds) { return camera_at_(time + seconds); };
}

void RenderSession::pose(int frame) {
  const double time = options_.time_of(frame);
  if (shutter_ > 0 || options_.shows_flow()) aim_at_next_frame(time);
  go_to(demo_, time);
  shot.camera = camera_at_(time);
  shot.camera->shutter = shutter_;
}

Frame RenderSession::draw(bool continues) {
  // As a still, a traced frame does not depend on which frames were drawn before it, even in its rounding.
  if (!continues || !has_history()) return renderer_->render_still(demo_.scene, shot);
  return renderer_->render_frame(demo_.scene, shot, static_cast<float>(options_.seconds_per_frame()));
}

std::vector<std::byte> RenderSession::encode(const Frame& frame, const Output& output) const {
  return encode_output(options_, output, output_image(frame, output));
}

}  // namespace rushlight::cli
