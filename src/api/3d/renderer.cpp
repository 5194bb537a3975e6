// rushlight/c/renderer.h
#include "rushlight/c/renderer.h"

#include <atomic>

#include "api/3d/scene_links.hpp"
#include "api/3d/scenes.hpp"
#include "rushlight/readback.hpp"

using namespace rushlight;
using namespace rushlight::c;

namespace {

/// A renderer and its frames take turns. A frame may be destroyed in the midst of a call, by a garbage collector.
using Turns = std::shared_ptr<std::recursive_mutex>;

struct SharedRenderer {
  explicit SharedRenderer(RendererKind kind) : renderer(kind) {}
  ~SharedRenderer() {
    const std::scoped_lock lock(*turns);
    renderer.reset();
  }

  std::optional<Renderer> renderer;
  Turns turns = std::make_shared<std::recursive_mutex>();
  std::atomic<double> progress = 0;
  std::atomic<bool> cancelled = false;
};

struct SharedFrame {
  SharedFrame(Frame frame, Turns turns) : frame(std::move(frame)), turns(std::move(turns)) {}
  ~SharedFrame() {
    const std::scoped_lock lock(*turns);
    frame.reset();
  }

  std::optional<Frame> frame;
  Turns turns;
};

auto& renderers = *new Registry<rush_renderer, SharedRenderer>("renderer");
auto& frames = *new Registry<rush_frame, SharedFrame>("frame");

constexpr rush_shot_desc default_shot{sizeof default_shot, {1280, 720}, nullptr, "picture", -1, -1};

Shot take_shot(const rush_shot_desc* given) {
  const rush_shot_desc desc = read_sized(given, default_shot);
  Shot shot{.size = {desc.size[0], desc.size[1]},
            .buffers = {},
            .seed = desc.seed,
            .threads = desc.threads,
            .denoise = desc.denoise,
            .view = static_cast<std::uint32_t>(desc.view)};
  if (shot.view != desc.view) fail(ErrorCode::invalid_argument, "view: must be below 2^32, got {}", desc.view);
  if (desc.camera) shot.camera = at_place("camera", [&] { return take_camera(desc.camera); });
  if (desc.next_camera) shot.next_camera = at_place("next_camera", [&] { return take_camera(desc.next_camera); });
  if (desc.next_seconds != 0) shot.next_seconds = desc.next_seconds;
  if (desc.samples != -1) shot.samples = desc.samples;
  if (desc.bounces != -1) shot.bounces = desc.bounces;
  for (std::string_view rest = required("buffers", desc.buffers); !rest.empty();) {
    const std::size_t length = std::min(rest.find_first_of(", "), rest.size());
    if (length > 0) shot.buffers.emplace_back(rest.substr(0, length));
    rest.remove_prefix(std::min(length + 1, rest.size()));
  }
  return shot;
}

/// Gives a shot the next scene that its descriptor names, and keeps that from being edited meanwhile.
class NextScene {
 public:
  NextScene(const rush_shot_desc* desc, rush_scene own, Shot& shot) {
    const rush_scene next = read_sized(desc, default_shot).next_scene;
    if (next.id == 0) return;
    shared_ = at_place("next_scene", [&] { return scenes()[next]; });
    if (next.id != own.id) lock_ = std::shared_lock(shared_->mutex);
    shot.next_scene = &shared_->scene();
  }

 private:
  std::shared_ptr<SharedScene> shared_;
  std::shared_lock<std::shared_mutex> lock_;
};

rush_result render(rush_renderer renderer, rush_scene scene, const rush_shot_desc* desc, std::optional<float> elapsed,
                   rush_frame* frame) {
  return look_at_scene(scene, [&](const Scene& it) {
    required("frame", frame);
    Shot shot = take_shot(desc);
    const NextScene next(desc, scene, shot);
    const std::shared_ptr<SharedRenderer> shared = renderers[renderer];
    const std::scoped_lock lock(*shared->turns);
    shared->progress = 0;
    shared->cancelled = false;
    shot.progress = [&](double share) {
      shared->progress = share;
      if (shared->cancelled) throw Cancelled{};
    };
    Frame made =
        elapsed ? shared->renderer->render_frame(it, shot, *elapsed) : shared->renderer->render_still(it, shot);
    *frame = frames.add(std::make_shared<SharedFrame>(std::move(made), shared->turns));
  });
}

rush_result with_frame(rush_frame frame, auto work) {
  return guard([&] {
    const std::shared_ptr<SharedFrame> shared = frames[frame];
    const std::scoped_lock lock(*shared->turns);
    work(*shared->frame);
  });
}

HostPixels to_host(const rush_pixels* target, bool bottom_up) {
  required("target", target);
  return {target->data, {target->size[0], target->size[1]}, target->stride, bottom_up, target->bgra};
}

}  // namespace

rush_result rush_renderer_create(rush_renderer_kind kind, rush_renderer* renderer) {
  return guard([&] {
    required("renderer", renderer);
    check_between("kind", kind, RUSH_RENDERER_REALTIME, RUSH_RENDERER_PATH);
    *renderer = renderers.add(std::make_shared<SharedRenderer>(static_cast<RendererKind>(kind)));
  });
}

rush_result rush_renderer_destroy(rush_renderer renderer) {
  return guard([&] { renderers.remove(renderer); });
}

rush_result rush_renderer_progress(rush_renderer renderer, double* share) {
  return guard([&] { *required("share", share) = renderers[renderer]->progress; });
}

rush_result rush_renderer_cancel(rush_renderer renderer) {
  return guard([&] { renderers[renderer]->cancelled = true; });
}

rush_result rush_shot_defaults(rush_shot_desc* desc) {
  return guard([&] { write_sized(desc, default_shot); });
}

rush_result rush_render_still(rush_renderer renderer, rush_scene scene, const rush_shot_desc* shot, rush_frame* frame) {
  return render(renderer, scene, shot, std::nullopt, frame);
}

rush_result rush_render_frame(rush_renderer renderer, rush_scene scene, const rush_shot_desc* shot,
                              float elapsed_seconds, rush_frame* frame) {
  return render(renderer, scene, shot, elapsed_seconds, frame);
}

rush_result rush_frame_image(rush_frame frame, const char* buffer, rush_image* image) {
  return with_frame(
      frame, [&](const Frame& it) { *required("image", image) = view_of(it.image(required("buffer", buffer))); });
}

rush_result rush_frame_copy_picture(rush_frame frame, const char* buffer, const rush_pixels* target, bool bottom_up) {
  return with_frame(frame,
                    [&](const Frame& it) { copy_picture(it, to_host(target, bottom_up), required("buffer", buffer)); });
}

rush_result rush_frame_copy_depth(rush_frame frame, const rush_camera_desc* host, const rush_pixels* target,
                                  bool bottom_up) {
  return with_frame(frame, [&](const Frame& it) {
    const Camera camera = take_camera(host);
    const auto* matrices = std::get_if<HostMatrices>(&camera.lens);
    if (!matrices) fail(ErrorCode::invalid_argument, "host: must be of type RUSH_LENS_MATRICES");
    copy_depth(it, *matrices, to_host(target, bottom_up));
  });
}

rush_result rush_frame_save(rush_frame frame, const char* path, const char* buffer) {
  return with_frame(frame, [&](const Frame& it) { it.save(to_path(path), buffer ? buffer : ""); });
}

rush_result rush_frame_get_stats(rush_frame frame, rush_frame_stats* stats) {
  return with_frame(frame, [&](const Frame& it) {
    const FrameStats& known = it.stats();
    write_sized(stats, {0, known.device.c_str(), known.cpu_ms, known.gpu_ms, known.gpu_bytes, known.shadow_faces_static,
                        known.shadow_faces_dynamic});
  });
}

rush_result rush_frame_destroy(rush_frame frame) {
  return guard([&] { frames.remove(frame); });
}
