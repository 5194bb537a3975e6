// A frame of either ray tracer: catch up with the scene, sample every pixel, develop.
#include "trace/tracer.hpp"

#include <chrono>
#include <utility>

#include <tbb/task_arena.h>

#include "trace/buffers/labels.hpp"
#include "trace/buffers/mattes.hpp"
#include "trace/buffers/subject.hpp"
#include "trace/film/cpu_film.hpp"
#include "trace/film/guides.hpp"
#include "trace/film/last_still.hpp"
#include "view/backdrop.hpp"

namespace rushlight::trace {
namespace {

void refuse_what_needs_vulkan(const Job& job) {
  if (job.scene.decals.size() > 0 && (wants_light(job) || job.wants("albedo") || job.wants("normal")))
    fail(ErrorCode::invalid_argument, "decals: the CPU's ray tracers cannot draw them; set tracer.backend=vulkan");
  if (job.scene.billboard_count > 0 && wants_light(job))
    fail(ErrorCode::invalid_argument,
         "billboards: the CPU's ray tracers cannot draw them; use the path tracer with tracer.backend=vulkan");
}

class Tracer final : public Backend {
 public:
  explicit Tracer(RendererKind kind) : kind_(kind) {}

  std::shared_ptr<FrameResult> render(const Job& job) override {
    refuse_what_needs_vulkan(job);
    const auto start = std::chrono::steady_clock::now();
    const int threads = threads_for(job.shot);
    if (!arena_ || arena_->max_concurrency() != threads) arena_.emplace(threads);
    auto result = std::make_shared<FrameResult>();
    arena_->execute([&] {
      update(job, !job.elapsed_seconds);
      draw_labels(cache_->world, cache_->lights, job, *result);
      if (wants_light(job)) draw_light(job, *result);
    });
    result->stats.device = fmt::format("CPU, {} {}", threads, threads == 1 ? "thread" : "threads");
    result->stats.cpu_ms = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    return result;
  }

 private:
  /// What has been built for a scene.
  struct SceneCache {
    std::uint32_t identity;
    World world;
    Lights lights;
  };

  void update(const Job& job, bool still) {
    // Held aside meanwhile, so that after an error the next frame starts afresh.
    std::unique_ptr<SceneCache> cache = std::move(cache_);
    if (!cache || cache->identity != job.scene.identity)
      cache = std::make_unique<SceneCache>(SceneCache{job.scene.identity});
    cache->world.update(job.scene, job.settings.emission_scale, still);
    cache->lights.update(job.scene, job.projection, job.settings,
                         kind_ == RendererKind::whitted ? Lights::Points::listed : Lights::Points::sampled, {},
                         job.environment);
    cache_ = std::move(cache);
  }

  void draw_light(const Job& job, FrameResult& result) {
    sky_.update(job.environment);
    Atmosphere air(job.scene, job.settings, job.projection.origin);
    const Lighting lighting{cache_->world, cache_->lights,           sky_,
                            air,           job.environment.backdrop, job.environment.is_cut_out};
    const TraceOptions options = options_of(kind_, job);
    Moments moments(job, options, [&](const Job& posed) {
      update(posed, /*still=*/false);
      air = Atmosphere(posed.scene, posed.settings, posed.projection.origin);
    });
    Image light = std::exchange(spare_, {});
    bool shows_scene = true;
    if (kind_ == RendererKind::whitted) {
      run_whitted_pass(lighting, options, job, moments, light);
    } else {
      if (!last_still_.is_continued_by(job, options)) {
        film_.emplace(job.shot.size, job.shot.film.first_sample);
        training_ = GuideTraining(job.shot.size, options.seed);
      }
      CpuFilm open(*film_, lighting, options, job, moments);
      shows_scene = run_path_passes(open, training_, options, job);
      light = film_->light();
      result.stats.samples = film_->fewest_samples();
      result.stats.noise = film_->noise();
      if (job.wants("error")) result.images["error"] = film_->errors();
      if (result.stats.samples == options.samples) last_still_.remember(job, options);
    }
    // Nothing that is traced now would line up with a film that does not show the scene.
    const PictureSamples samples{lighting, job.projection, options, film_ ? &*film_ : nullptr};
    moments.go_to(0);
    const Image unlit = shows_scene && job.wants("picture") ? draw_unlit(samples, moments, light) : Image();
    if (job.shot.denoise) {
      TraceOptions guiding = options;
      if (film_) guiding.samples = shows_scene ? std::max(result.stats.samples, 1) : 0;
      denoise(light, draw_guides(lighting, moments, guiding), film_ ? film_->errors() : Image());
    }
    const bool shows_light = job.wants("picture") || job.wants("light");
    const auto mattes_at = [&](double share) {
      const Job& posed = moments.go_to(share);
      return draw_mattes(cache_->world, posed, result.stats.samples);
    };
    const Mattes mattes = shows_scene && shows_light ? mattes_over_shutter(job, mattes_at) : Mattes();
    moments.go_to(0);
    if (job.wants("picture")) {
      const float exposure = !shows_scene && !job.settings.exposure_ev100 ? meter(light)
                             : job.exposure                               ? *job.exposure
                                            : exposure_for_subject(meter_subject(samples, light), job);
      result.stats.exposure = optics::ev100_from_exposure(exposure);
      result.images["picture"] = develop(light, exposure, job.settings, unlit, mattes);
    }
    if (job.wants("light")) add_ground(light, mattes);
    (job.wants("light") ? result.images["light"] : spare_) = std::move(light);
  }

  RendererKind kind_;
  std::optional<tbb::task_arena> arena_;
  std::unique_ptr<SceneCache> cache_;
  Sky sky_;
  std::optional<Film> film_;
  GuideTraining training_;
  LastStill last_still_;
  Image spare_;  ///< Clearing a new one takes one thread as long as many take to trace much of it.
};

}  // namespace

std::unique_ptr<Backend> make_tracer(RendererKind kind) {
  return std::make_unique<Tracer>(kind);
}

}  // namespace rushlight::trace
