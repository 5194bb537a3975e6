// rushlight/c/renderer.h
#include "rushlight/c/renderer.h"

#include <atomic>

#include "api/3d/scene_links.hpp"
#include "api/3d/scenes.hpp"
#include "rushlight/readback.hpp"
#include "rushlight/views.hpp"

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

/// A Frame, or Frames.
template <class Made>
struct Shared {
  Shared(Made made, Turns turns) : made(std::move(made)), turns(std::move(turns)) {}
  ~Shared() {
    const std::scoped_lock lock(*turns);
    made.reset();
  }

  std::optional<Made> made;
  Turns turns;
};

auto& renderers = *new Registry<rush_renderer, SharedRenderer>("renderer");
auto& lone_frames = *new Registry<rush_frame, Shared<Frame>>("frame");
auto& batches = *new Registry<rush_frames, Shared<Frames>>("frames");

constexpr rush_shot_desc default_shot{sizeof default_shot, {1280, 720}, nullptr, "picture", -1, -1};

constexpr rush_view_desc default_view{.struct_size = sizeof default_view, .exposure_from = -1};

std::uint32_t take_view_number(std::uint64_t view) {
  if (!std::in_range<std::uint32_t>(view)) fail(ErrorCode::invalid_argument, "view: must be below 2^32, got {}", view);
  return static_cast<std::uint32_t>(view);
}

Shot take_shot(const rush_shot_desc* given) {
  const rush_shot_desc desc = read_sized(given, default_shot);
  Shot shot{.size = {desc.size[0], desc.size[1]},
            .buffers = {},
            .seed = desc.seed,
            .threads = desc.threads,
            .denoise = desc.denoise,
            .view = take_view_number(desc.view)};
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

Viewpoint take_viewpoint(const rush_view_desc* given) {
  const rush_view_desc desc = read_sized(given, default_view);
  Viewpoint viewpoint{at_place("camera", [&] { return take_camera(desc.camera); })};
  if (desc.next_camera) viewpoint.next_camera = at_place("next_camera", [&] { return take_camera(desc.next_camera); });
  if (desc.size[0] != 0 || desc.size[1] != 0) viewpoint.size = {desc.size[0], desc.size[1]};
  for (std::size_t index = 0; index < desc.settings_count; ++index) {
    const std::string setting = required("a setting", required("settings", desc.settings)[index]);
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos)
      fail(ErrorCode::invalid_argument, "settings: each must be KEY=VALUE, got \"{}\"", setting);
    viewpoint.settings[setting.substr(0, equals)] = setting.substr(equals + 1);
  }
  if (desc.exposure_from < -1)
    fail(ErrorCode::invalid_argument, "exposure_from: must be an earlier view, got {}", desc.exposure_from);
  if (desc.exposure_from >= 0) viewpoint.exposure_from = desc.exposure_from;
  if (desc.has_view) viewpoint.view = take_view_number(desc.view);
  return viewpoint;
}

/// Gives out a handle to what `work(renderer, scene, shot)` makes.
template <class Handle, class Made>
rush_result render(rush_renderer renderer, rush_scene scene, const rush_shot_desc* desc,
                   Registry<Handle, Shared<Made>>& registry, Handle* handle, auto work) {
  return look_at_scene(scene, [&](const Scene& it) {
    required("frame", handle);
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
    *handle = registry.add(std::make_shared<Shared<Made>>(work(*shared->renderer, it, shot), shared->turns));
  });
}

rush_result in_turn(auto& registry, auto handle, auto work) {
  return guard([&] {
    const auto shared = registry[handle];
    const std::scoped_lock lock(*shared->turns);
    work(*shared->made);
  });
}

rush_result with_frame(rush_frame frame, auto work) {
  return in_turn(lone_frames, frame, work);
}

void tell_stats(rush_frame_stats* stats, const FrameStats& known) {
  write_sized(stats, {0, known.device.c_str(), known.cpu_ms, known.gpu_ms, known.gpu_bytes, known.shadow_faces_static,
                      known.shadow_faces_dynamic, known.exposure, known.resolution_scale});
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
  return render(renderer, scene, shot, lone_frames, frame, std::mem_fn(&Renderer::render_still));
}

rush_result rush_render_frame(rush_renderer renderer, rush_scene scene, const rush_shot_desc* shot,
                              float elapsed_seconds, rush_frame* frame) {
  return render(renderer, scene, shot, lone_frames, frame, [&](Renderer& it, const Scene& seen, const Shot& taken) {
    return it.render_frame(seen, taken, elapsed_seconds);
  });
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
  return with_frame(frame, [&](const Frame& it) { tell_stats(stats, it.stats()); });
}

rush_result rush_frame_destroy(rush_frame frame) {
  return guard([&] { lone_frames.remove(frame); });
}

rush_result rush_view_defaults(rush_view_desc* desc) {
  return guard([&] { write_sized(desc, default_view); });
}

rush_result rush_render_views(rush_renderer renderer, rush_scene scene, const rush_shot_desc* shot,
                              const rush_view_desc* views, size_t count, const rush_views_options* options,
                              rush_frames* frames) {
  return render(renderer, scene, shot, batches, frames, [&](Renderer& it, const Scene& seen, const Shot& taken) {
    const rush_views_options given = options ? read_sized(options, rush_views_options{}) : rush_views_options{};
    std::vector<Viewpoint> viewpoints;
    for (std::size_t place = 0; place < count; ++place) {
      at_place(fmt::format("views[{}]", place), [&] {
        // The caller's struct may be of an earlier version, and shorter.
        const std::size_t offset = place * size_of(required("views", views));
        viewpoints.push_back(
            take_viewpoint(reinterpret_cast<const rush_view_desc*>(reinterpret_cast<const char*>(views) + offset)));
      });
    }
    return it.render_views(seen, taken, viewpoints,
                           {given.are_frames ? std::optional(given.elapsed_seconds) : std::nullopt, given.on_gpu});
  });
}

rush_result rush_frames_stack(rush_frames frames, const char* buffer, rush_image_stack* stack) {
  return in_turn(batches, frames, [&](const Frames& it) {
    const ImageStack found = it.stack(required("buffer", buffer));
    *required("stack", stack) = {
        {found.data, {found.size.width, found.size.height}, found.channels, static_cast<rush_pixel_type>(found.type)},
        found.views,
        found.cuda_device.value_or(-1)};
  });
}

rush_result rush_frames_dlpack(rush_frames frames, const char* buffer, void** tensor) {
  return in_turn(batches, frames, [&](const Frames& it) {
    required("tensor", tensor);
    *tensor = it.dlpack(required("buffer", buffer));
  });
}

rush_result rush_dlpack_destroy(void* tensor) {
  return guard([&] { destroy_tensor(static_cast<DLManagedTensor*>(required("tensor", tensor))); });
}

rush_result rush_frames_view(rush_frames frames, size_t view, rush_frame* frame) {
  return in_turn(batches, frames, [&](const Frames& it) {
    required("frame", frame);
    *frame = lone_frames.add(std::make_shared<Shared<Frame>>(it[view], std::make_shared<std::recursive_mutex>()));
  });
}

rush_result rush_frames_get_exposures(rush_frames frames, double* exposures, size_t capacity, size_t* count) {
  return in_turn(batches, frames,
                 [&](const Frames& it) { tell_list(it.exposures(), exposures, capacity, count, std::identity()); });
}

rush_result rush_frames_get_stats(rush_frames frames, rush_frame_stats* stats) {
  return in_turn(batches, frames, [&](const Frames& it) { tell_stats(stats, it.stats()); });
}

rush_result rush_frames_destroy(rush_frames frames) {
  return guard([&] { batches.remove(frames); });
}
