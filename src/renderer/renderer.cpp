#include "rushlight/renderer.hpp"

#include <deque>
#include <set>

#include "core/checks.hpp"
#include "optics/exposure.h"
#include "renderer/backends.hpp"
#include "rushlight/views.hpp"
#include "scene/scene_data.hpp"
#include "view/batch.hpp"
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

SettingValues values_with(Settings settings, const std::map<std::string, std::string>& changes) {
  for (const auto& [key, value] : changes) {
    if (key == "device" || key == "rays") fail(ErrorCode::invalid_argument, "{}: is the same for all views", key);
    settings.set(key, value);
  }
  return values_of(settings);
}

}  // namespace

struct Renderer::State {
  RendererKind kind;
  std::unique_ptr<Backend> backend;

  struct OfView {
    AutomaticCamera framing;
    std::optional<StudioChoice> studio;
    GroundPlacer ground;
  };
  struct OfScene {
    EnvironmentSource environments;
    PerView<OfView> views;
  };
  PerScene<OfScene> scenes;
  std::shared_ptr<const SkyOnFloor> sky_on_floor;

  Settings parsed_settings;
  SettingValues settings = values_of(parsed_settings);

  Camera choose_camera(const Scene& scene, const Shot& shot, bool still, AutomaticCamera& framing) const {
    if (shot.camera) return *shot.camera;
    if (const std::vector<CameraId> own = scene.cameras(); !own.empty() && !ignores_cameras(settings))
      return scene.get(own.front());
    return still ? framing.for_still(scene, shot.size) : framing.for_sequence(scene, shot.size);
  }

  OfScene& open(const SceneData& data) {
    if (data.settings != parsed_settings) {
      settings = values_of(data.settings);
      parsed_settings = data.settings;
    }
    // A run of scenes often shares its environment map, which is then read once.
    return scenes.of(data, [](OfScene& next, const OfScene& last) { next.environments = last.environments; });
  }

  Job make_job(const Scene& scene, const Shot& shot, const SettingValues& values, Environment environment, OfView& view,
               std::optional<float> elapsed_seconds) {
    const SceneData& data = SceneData::of(scene);
    const Camera camera = choose_camera(scene, shot, !elapsed_seconds, view.framing);
    Job job{.scene = data,
            .shot = shot,
            .settings = values,
            .projection = at_place("camera", [&] { return make_projection(data, camera, shot.size); }),
            .environment = std::move(environment),
            .elapsed_seconds = elapsed_seconds};
    job.ground = view.ground.place(data, values, job.projection, job.environment, !elapsed_seconds, sky_on_floor);
    job.exposure = values.exposure_ev100 ? optics::exposure_from_ev100(*values.exposure_ev100) : job.environment.exposure;
    return job;
  }

  std::shared_ptr<FrameResult> render(const Scene& scene, const Shot& shot, std::optional<float> elapsed_seconds) {
    check_shot(kind, shot);
    const SceneData& data = SceneData::of(scene);
    auto& [environments, views] = open(data);
    Inputs inputs{data.origins.inputs, settings.environment_map};
    for (const std::filesystem::path* film : {&shot.film.checkpoint, &shot.film.keep}) {
      if (!film->empty()) inputs.check_output(*film);
    }
    OfView& view = views.of(shot.view);
    if (!view.studio || !elapsed_seconds) view.studio = choose_studio(data, settings);
    const Environment environment = environments.choose(data, settings, *view.studio, !elapsed_seconds);
    std::shared_ptr<FrameResult> result =
        backend->render(make_job(scene, shot, settings, environment, view, elapsed_seconds));
    result->inputs = std::move(inputs);
    return result;
  }

  std::shared_ptr<BatchResult> render(const Scene& scene, const Shot& shared, std::span<const Viewpoint> viewpoints,
                                      const ViewsOptions& options) {
    const SceneData& data = SceneData::of(scene);
    OfScene& known = open(data);
    const bool still = !options.elapsed_seconds;
    // What the jobs refer to. Stills that belong to no sequence share what follows from their settings.
    struct Variant {
      SettingValues values;
      OfView view;
      std::optional<Environment> environment;
    };
    std::map<std::map<std::string, std::string>, Variant> variants;
    std::deque<Shot> shots;
    std::set<std::uint32_t> sequences;
    Batch batch{.on_gpu = options.on_gpu};
    batch.members.reserve(viewpoints.size());

    const auto add = [&](const Viewpoint& viewpoint, std::size_t place) {
      Shot& shot = shots.emplace_back(shared);
      shot.camera = viewpoint.camera;
      shot.size = viewpoint.size.value_or(shared.size);
      shot.view = viewpoint.view.value_or(shared.view + static_cast<std::uint32_t>(still ? 0 : place));
      if (shared.progress)
        shot.progress = [&, place](double share) { shared.progress((static_cast<double>(place) + share) / static_cast<double>(viewpoints.size())); };
      check_shot(kind, shot);
      const std::size_t from = viewpoint.exposure_from.value_or(place);
      if (viewpoint.exposure_from && from >= place)
        fail(ErrorCode::invalid_argument, "exposure_from: must be an earlier view, got {}", from);
      const bool is_in_sequence = !still || viewpoint.view;
      if (is_in_sequence && !sequences.insert(shot.view).second)
        fail(ErrorCode::invalid_argument, "view: an earlier one is also of sequence {}", shot.view);

      const auto [entry, is_new] = variants.try_emplace(viewpoint.settings);
      auto& [values, unnumbered, environment] = entry->second;
      if (is_new) values = viewpoint.settings.empty() ? settings : values_with(data.settings, viewpoint.settings);
      OfView& view = !is_in_sequence         ? unnumbered
                     : sequences.size() == 1 ? known.views.of(shot.view)
                                             : known.views.also(shot.view);
      if (!view.studio || (still && is_in_sequence)) view.studio = choose_studio(data, values);
      if (!environment || !still) environment = known.environments.choose(data, values, *view.studio, still);
      batch.members.push_back({make_job(scene, shot, values, *environment, view, options.elapsed_seconds),
                               from == place ? place : batch.members[from].exposure_from, is_in_sequence});
    };
    for (std::size_t place = 0; place < viewpoints.size(); ++place)
      at_place(fmt::format("views[{}]", place), [&] { add(viewpoints[place], place); });

    std::shared_ptr<BatchResult> result = backend->render_batch(batch);
    result->inputs = {data.origins.inputs, settings.environment_map};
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

Frames Renderer::render_views(const Scene& scene, const Shot& shot, std::span<const Viewpoint> views,
                              const ViewsOptions& options) {
  if (views.empty()) fail(ErrorCode::invalid_argument, "views: there must be at least one");
  if (options.elapsed_seconds) check_not_negative("elapsed_seconds", *options.elapsed_seconds);
  if (!shot.film.start_from.empty() || !shot.film.checkpoint.empty() || !shot.film.keep.empty())
    fail(ErrorCode::invalid_argument, "film: holds one view, so a batch has none");
  return {state_->kind, state_->render(scene, shot, views, options)};
}

}  // namespace rushlight
