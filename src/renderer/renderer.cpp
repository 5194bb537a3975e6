#include "rushlight/renderer.hpp"

#include "core/checks.hpp"
#include "optics/exposure.h"
#include "renderer/backends.hpp"
#include "renderer/motion.hpp"
#include "scene/scene_data.hpp"
#include "view/framing.hpp"
#include "view/recent.hpp"

namespace rushlight {
namespace {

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

}  // namespace

struct Renderer::State {
  RendererKind kind;
  std::unique_ptr<Backend> backend;

  struct OfView {
    AutomaticCamera framing;
    std::optional<StudioChoice> studio;
    GroundPlacer ground;
    LastMoment last_moment;
  };
  struct OfScene {
    EnvironmentSource environments;
    PerView<OfView> views;
    SceneMotion motion;
  };
  PerScene<OfScene> scenes;
  std::shared_ptr<const SkyOnFloor> sky_on_floor;

  Settings parsed_settings;
  SettingValues settings = values_of(parsed_settings);

  /// Null unless the shot is taken with one of the scene's cameras.
  CameraId own_camera(const Scene& scene, const Shot& shot) const {
    const std::vector<CameraId> own =
        shot.camera || ignores_cameras(settings) ? std::vector<CameraId>() : scene.cameras();
    return own.empty() ? CameraId{} : own.front();
  }

  Camera choose_camera(const Scene& scene, const Shot& shot, bool still, AutomaticCamera& framing) const {
    if (shot.camera) return *shot.camera;
    if (const CameraId own = own_camera(scene, shot)) return scene.get(own);
    return still ? framing.for_still(scene, shot.size) : framing.for_sequence(scene, shot.size);
  }

  std::shared_ptr<FrameResult> render(const Scene& scene, const Shot& shot, std::optional<float> elapsed_seconds) {
    check_shot(kind, shot);
    check_next_moment(scene, shot);
    const SceneData& data = SceneData::of(scene);
    if (data.settings != parsed_settings) {
      settings = values_of(data.settings);
      parsed_settings = data.settings;
    }
    Inputs inputs{data.origins.inputs, settings.environment_map};
    for (const std::filesystem::path* film : {&shot.film.checkpoint, &shot.film.keep}) {
      if (!film->empty()) inputs.check_output(*film);
    }
    // A run of scenes often shares its environment map, which is then read once.
    auto& [environments, views, scene_motion] =
        scenes.of(data, [](OfScene& next, const OfScene& last) { next.environments = last.environments; });
    auto& [framing, studio, ground, last_moment] = views.of(shot.view);
    if (!studio || !elapsed_seconds) studio = choose_studio(data, settings);
    const Camera camera = choose_camera(scene, shot, !elapsed_seconds, framing);
    ShotMotion motion(scene_motion, last_moment, kind, scene, shot, camera, own_camera(scene, shot), elapsed_seconds);
    Job job{.scene = motion.scene(),
            .shot = motion.shot(),
            .settings = settings,
            .projection = at_place("camera", [&] { return make_projection(data, camera, shot.size); }),
            .environment = environments.choose(data, settings, *studio, !elapsed_seconds),
            .elapsed_seconds = elapsed_seconds};
    job.ground = ground.place(data, settings, job.projection, job.environment, !elapsed_seconds, sky_on_floor);
    job.exposure =
        settings.exposure_ev100 ? optics::exposure_from_ev100(*settings.exposure_ev100) : job.environment.exposure;
    motion.set_shutter(job);
    std::shared_ptr<FrameResult> result = backend->render(job);
    motion.add_flow(job, *result);
    result->inputs = std::move(inputs);
    return result;
  }
};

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
