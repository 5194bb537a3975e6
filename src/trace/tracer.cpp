// A frame of either ray tracer: catch up with the scene, sample every pixel, develop.
#include "trace/tracer.hpp"

#include <chrono>
#include <utility>

#include <tbb/info.h>
#include <tbb/task_arena.h>

#include "trace/buffers/labels.hpp"
#include "trace/buffers/subject.hpp"
#include "trace/film/guides.hpp"
#include "trace/film/passes.hpp"
#include "trace/film/pixel_samples.hpp"

namespace rushlight::trace {
namespace {

TraceOptions options_of(RendererKind kind, const Job& job) {
  constexpr int whitted_samples = 4, samples_up_to_a_limit = 1 << 24, bounces = 12;
  const bool limited = job.settings.time_limit > 0 || job.settings.noise_limit > 0;
  const int samples = kind == RendererKind::whitted ? whitted_samples
                      : limited                     ? samples_up_to_a_limit
                                                    : default_path_samples;
  return {job.shot.samples.value_or(samples), job.shot.bounces.value_or(bounces), mix_bits(job.shot.seed + 1)};
}

class Tracer final : public Backend {
 public:
  explicit Tracer(RendererKind kind) : kind_(kind) {}

  std::shared_ptr<FrameResult> render(const Job& job) override {
    const auto start = std::chrono::steady_clock::now();
    const int cores = tbb::info::default_concurrency();
    const int threads = job.shot.threads == 0 ? cores : std::min(job.shot.threads, cores);
    if (!arena_ || arena_->max_concurrency() != threads) arena_.emplace(threads);
    auto result = std::make_shared<FrameResult>();
    arena_->execute([&] {
      update(job);
      draw_labels(cache_->world, cache_->lights, job, *result);
      if (job.wants("light") || job.wants("picture") || job.wants("error") || !job.shot.film.keep.empty())
        draw_light(job, *result);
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

  void update(const Job& job) {
    // Held aside meanwhile, so that after an error the next frame starts afresh.
    std::unique_ptr<SceneCache> cache = std::move(cache_);
    if (!cache || cache->identity != job.scene.identity)
      cache = std::make_unique<SceneCache>(SceneCache{job.scene.identity});
    cache->world.update(job.scene, job.settings.emission_scale, !job.elapsed_seconds);
    cache->lights.update(job.scene, job.projection, job.settings,
                         kind_ == RendererKind::whitted ? Lights::Points::listed : Lights::Points::sampled);
    cache_ = std::move(cache);
  }

  void draw_light(const Job& job, FrameResult& result) {
    sky_.update(job.environment);
    const Atmosphere air(job.scene, job.settings, job.projection.origin);
    const Lighting lighting{cache_->world, cache_->lights, sky_, air, job.environment.backdrop};
    const TraceOptions options = options_of(kind_, job);
    Image light = std::exchange(spare_, {});
    std::optional<TracedFilm> traced;
    if (kind_ == RendererKind::whitted) {
      run_whitted_pass(lighting, options, job, light);
    } else {
      const Film& film = traced.emplace(run_path_passes(lighting, options, job)).film;
      light = film.light();
      result.stats.samples = film.fewest_samples();
      result.stats.noise = film.noise();
      if (job.wants("error")) result.images["error"] = film.errors();
    }
    // Nothing that is traced now would line up with a film that does not show the scene.
    const bool shows_scene = !traced || traced->shows_scene;
    const PictureSamples samples{lighting, job.projection, options, traced ? &traced->film : nullptr};
    const Image unlit = shows_scene && job.wants("picture") ? draw_unlit(samples, light) : Image();
    if (job.shot.denoise) {
      TraceOptions guiding = options;
      if (!shows_scene) guiding.samples = 0;
      denoise(light, draw_guides(cache_->world, job.projection, guiding), traced ? traced->film.errors() : Image());
    }
    if (job.wants("picture")) {
      const float exposure = !shows_scene && !job.settings.exposure_ev100 ? meter(light)
                             : job.exposure                               ? *job.exposure
                                            : exposure_for_subject(meter_subject(samples, light), job);
      result.stats.exposure = optics::ev100_from_exposure(exposure);
      result.images["picture"] = develop(light, exposure, job.settings, unlit);
    }
    (job.wants("light") ? result.images["light"] : spare_) = std::move(light);
  }

  RendererKind kind_;
  std::optional<tbb::task_arena> arena_;
  std::unique_ptr<SceneCache> cache_;
  Sky sky_;
  Image spare_;  ///< Clearing a new one takes one thread as long as many take to trace much of it.
};

}  // namespace

std::unique_ptr<Backend> make_tracer(RendererKind kind) {
  return std::make_unique<Tracer>(kind);
}

}  // namespace rushlight::trace
