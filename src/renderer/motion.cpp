#include "renderer/motion.hpp"

#include <tbb/task_arena.h>

#include "core/checks.hpp"
#include "scene/outline.hpp"
#include "trace/options.hpp"

namespace rushlight {
namespace {

bool asks_for(const Shot& shot, std::string_view buffer) {
  return std::ranges::count(shot.buffers, buffer) > 0;
}

bool names_next_moment(const Shot& shot) {
  return shot.next_scene || shot.next_seconds || shot.next_camera;
}

}  // namespace

bool asks_for_flow(const Shot& shot) {
  return asks_for(shot, "flow") || asks_for(shot, "occlusion");
}

void check_next_moment(const Scene& scene, const Shot& shot) {
  if (shot.next_seconds) check_finite("next_seconds", *shot.next_seconds);
  if (shot.next_scene && SceneData::of(*shot.next_scene).lineage != SceneData::of(scene).lineage) {
    fail(ErrorCode::invalid_argument,
         "next_scene: is another scene; the two must be one scene and a snapshot of it, or two of its snapshots");
  }
  for (const Scene* moment : {&scene, shot.next_scene}) {
    const MaterialShader* shader =
        moment && asks_for_flow(shot) ? find_shader_that_reshapes(SceneData::of(*moment)) : nullptr;
    if (!shader) continue;
    fail(ErrorCode::invalid_argument,
         "flow and occlusion are found on the CPU, which cannot run {} to move vertices or cut holes; the real-time "
         "renderer's motion buffer follows it",
         shader->name);
  }
  if (asks_for_flow(shot) && !names_next_moment(shot)) {
    fail(ErrorCode::invalid_argument,
         "flow and occlusion lead to a next moment; give next_seconds, next_scene or next_camera");
  }
}

ShotMotion::ShotMotion(SceneMotion& kept, LastMoment& last, RendererKind kind, const Scene& scene, const Shot& shot,
                       const Camera& camera, CameraId camera_id, std::optional<float> elapsed_seconds)
    : kept_(kept),
      kind_(kind),
      now_(SceneData::of(scene)),
      shot_(shot),
      camera_(camera),
      camera_id_(camera_id),
      earlier_(std::exchange(last, {})) {
  if (asks_for_flow(shot)) {
    with_labels_ = shot;
    with_labels_->buffers.insert(with_labels_->buffers.end(), {"depth", "id"});
  }
  if (now_.is_snapshot() && !kept_.drawn) kept_.drawn.emplace();
  if (kept_.drawn) kept_.drawn->imitate(now_);
  if (!(camera.shutter > 0)) return;
  project(now_, camera, "camera");

  const float elapsed = elapsed_seconds.value_or(0);
  if (kind == RendererKind::realtime && elapsed_seconds) {
    shutter_share_ = elapsed > 0 ? static_cast<float>(std::min(camera.shutter / elapsed, 1e6)) : 0;
    return;
  }
  if (names_next_moment(shot)) {
    const SceneData* next = shot.next_scene ? &SceneData::of(*shot.next_scene) : nullptr;
    const double by_clock = next ? next->time - now_.time : 0;
    const double seconds = shot.next_seconds.value_or(by_clock != 0 ? by_clock : elapsed);
    if (seconds == 0) {
      fail(ErrorCode::invalid_argument,
           "next_seconds: a camera with a shutter needs to know how long after this one the next moment is");
    }
    open_shutter(next, shot.next_camera ? &*shot.next_camera : nullptr, seconds);
    return;
  }
  if (earlier_.scene && elapsed > 0) {
    open_shutter(&SceneData::of(*earlier_.scene), &earlier_.camera, -elapsed);
  } else {
    open_shutter(nullptr, nullptr, camera.shutter);
  }
  if (kind != RendererKind::realtime) last = {scene.snapshot(), camera};
}

Projection ShotMotion::project(const SceneData& scene, const Camera& camera, const char* place) const {
  return at_place(place, [&] { return make_projection(scene, camera, shot_.size); });
}

const Camera& ShotMotion::camera_in(const SceneData& scene) const {
  return scene.cameras.contains(camera_id_) ? scene.cameras[camera_id_].camera : camera_;
}

/// `other` and `other_camera` are those of the moment `seconds` from now, as far as they are given.
void ShotMotion::open_shutter(const SceneData* other, const Camera* other_camera, double seconds) {
  if (!other && !other_camera && !shot_.camera_path && !follows_clock(now_)) return;
  if (!kept_.drawn) kept_.drawn.emplace();
  const InBetween motion(*kept_.drawn, now_, other, seconds);
  if (other && !other_camera) other_camera = &camera_in(*other);
  const auto camera_at = [this, other, other_camera, seconds](double offset) {
    const SceneData& posed = scene();
    if (shot_.camera_path) return project(posed, shot_.camera_path(offset), "camera_path");
    if (!other_camera) return project(posed, camera_in(posed), "camera");
    // Each end follows its parent, if that is there to follow.
    const bool hangs_here = !other || !other_camera->parent || posed.objects.contains(other_camera->parent);
    return projection_between(project(posed, camera_, "camera"),
                              project(hangs_here ? posed : *other, *other_camera, "next_camera"), offset / seconds);
  };
  const Projection own = project(now_, camera_, "camera");
  const double end = camera_.shutter / 2;
  if (motion.moves() || camera_at(-end) != own || camera_at(end) != own)
    shutter_.emplace(camera_.shutter, motion, seconds, camera_at);
}

void ShotMotion::set_shutter(Job& job) {
  job.shutter = shutter_ ? &*shutter_ : nullptr;
  job.shutter_share = shutter_share_;
}

void ShotMotion::add_flow(const Job& job, FrameResult& result) {
  if (!with_labels_) return;
  result.wait();
  const auto depth = result.images.find("depth"), id = result.images.find("id");
  if (depth == result.images.end() || id == result.images.end())
    fail(ErrorCode::invalid_argument, "flow and occlusion need depth and id on the CPU, and these went elsewhere");
  const auto next_camera = [&](const SceneData& next) {
    return project(next, shot_.next_camera ? *shot_.next_camera : camera_in(next), "next_camera");
  };
  trace::FlowView view{job.projection, next_camera, depth->second.values<float>(), id->second.values<std::uint32_t>()};

  // Held aside meanwhile, so that after an error the next frame starts afresh.
  std::unique_ptr<trace::FlowFinder> finder = std::move(kept_.flow);
  if (!finder) finder = std::make_unique<trace::FlowFinder>(kind_ != RendererKind::realtime);
  tbb::task_arena(trace::threads_for(shot_)).execute([&] {
    finder->find(now_, shot_.next_scene ? &SceneData::of(*shot_.next_scene) : nullptr, shot_.next_seconds.value_or(0),
                 job.settings, {&view, 1});
  });
  kept_.flow = std::move(finder);
  result.images["flow"] = std::move(view.flow);
  result.images["occlusion"] = std::move(view.occlusion);
  std::erase_if(result.images, [&](const auto& image) { return !asks_for(shot_, image.first); });
}

}  // namespace rushlight
