#include "rushlight/renderer.hpp"

#include "core/checks.hpp"
#include "optics/exposure.h"
#include "renderer/backends.hpp"
#include "renderer/state.hpp"
#include "scene/scene_data.hpp"

namespace rushlight {

void check_shot(RendererKind kind, const Shot& shot) {
  check_between("width", shot.size.width, 1, Image::max_side);
  check_between("height", shot.size.height, 1, Image::max_side);
  if (shot.samples) check_between("samples", *shot.samples, 1, 1 << 24);
  if (shot.bounces) check_between("bounces", *shot.bounces, 0, 1024);
  check_between("first_sample", shot.film.first_sample, 0, 1 << 24);
  if (kind != RendererKind::path &&
      (shot.film.first_sample > 0 || !shot.film.start_from.empty() || !shot.film.keep.empty())) {
    fail(ErrorCode::invalid_argument, "only the path tracer has films and ranges of samples");
  }
  check_between("threads", shot.threads, 0, 4096);
  for (const std::string& buffer : shot.buffers) find_buffer(kind, buffer);
}

Renderer::State::OfScene& Renderer::State::open(const SceneData& scene) {
  if (scene.settings != parsed_settings) {
    settings = values_of(scene.settings);
    parsed_settings = scene.settings;
  }
  // A run of scenes often shares its environment map, which is then read once.
  return scenes.of(scene, [](OfScene& next, const OfScene& last) { next.environments = last.environments; });
}

Job Renderer::State::make_job(const SceneData& scene, ShotMotion& motion, const Camera& camera,
                              const SettingValues& values, Environment environment, OfView& view,
                              std::optional<float> elapsed_seconds) {
  Job job{.scene = motion.scene(),
          .shot = motion.shot(),
          .settings = values,
          .projection = at_place("camera", [&] { return make_projection(scene, camera, motion.shot().size); }),
          .environment = std::move(environment),
          .elapsed_seconds = elapsed_seconds};
  job.ground = view.ground.place(scene, values, job.projection, job.environment, !elapsed_seconds, sky_on_floor);
  job.exposure = values.exposure_ev100 ? optics::exposure_from_ev100(*values.exposure_ev100) : job.environment.exposure;
  motion.set_shutter(job);
  return job;
}

std::shared_ptr<FrameResult> Renderer::State::render(const Scene& scene, const Shot& shot,
                                                     std::optional<float> elapsed_seconds) {
  check_shot(kind, shot);
  check_next_moment(scene, shot);
  const SceneData& data = SceneData::of(scene);
  auto& [environments, views, scene_motion] = open(data);
  Inputs inputs{data.origins.inputs, settings.environment_map};
  for (const std::filesystem::path* film : {&shot.film.checkpoint, &shot.film.keep}) {
    if (!film->empty()) inputs.check_output(*film);
  }
  const bool still = !elapsed_seconds;
  OfView& view = views.of(shot.view);
  if (!view.studio || still) view.studio = choose_studio(data, settings);

  const std::vector<CameraId> cameras =
      shot.camera || ignores_cameras(settings) ? std::vector<CameraId>() : scene.cameras();
  const CameraId own = cameras.empty() ? CameraId{} : cameras.front();
  const Camera camera = shot.camera ? *shot.camera
                        : own       ? scene.get(own)
                        : still     ? view.framing.for_still(scene, shot.size)
                                    : view.framing.for_sequence(scene, shot.size);
  ShotMotion motion(scene_motion, view.last_moment, kind, scene, shot, camera, own, elapsed_seconds);
  Environment environment = environments.choose(data, settings, *view.studio, still, kind != RendererKind::realtime);
  const Job job = make_job(data, motion, camera, settings, std::move(environment), view, elapsed_seconds);
  std::shared_ptr<FrameResult> result = backend->render(job);
  motion.add_flow(job, *result);
  result->inputs = std::move(inputs);
  return result;
}

Renderer::Renderer(RendererKind kind) : state_(std::make_unique<State>()) {
  state_->kind = kind;
  state_->backend = make_backend(kind);
}

Renderer::Renderer(std::unique_ptr<Backend> realtime)
    : state_(new State{RendererKind::realtime, std::move(realtime)}) {}

Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

Frame Renderer::render_still(const Scene& scene, const Shot& shot) {
  return {state_->kind, state_->render(scene, shot, std::nullopt)};
}

Frame Renderer::render_frame(const Scene& scene, const Shot& shot, float elapsed_seconds) {
  check_not_negative("elapsed_seconds", elapsed_seconds);
  return {state_->kind, state_->render(scene, shot, elapsed_seconds)};
}

}  // namespace rushlight
