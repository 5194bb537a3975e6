// A frame of either ray tracer on Vulkan: catch up with the scene, add samples to the film, develop.
#include "gpu_trace/tracer.hpp"

#include <chrono>

#include <tbb/task_arena.h>

#include "gpu_trace/film/develop.hpp"
#include "trace/film/last_still.hpp"
#include "trace/film/progress.hpp"

namespace rushlight::gpu_trace {
namespace {

/// It gives its images' memory to a later frame.
class TracedResult final : public FrameResult {
 public:
  explicit TracedResult(std::shared_ptr<SpareImages> spares) : spares_(std::move(spares)) {}
  ~TracedResult() override { spares_->keep(std::move(images)); }

 private:
  std::shared_ptr<SpareImages> spares_;
};

/// Whitted's picture is never paused.
class WhittedPacing final : public trace::Pacing {
 public:
  WhittedPacing(const Shot& shot, double all) : progress_(shot), all_(all) {}
  bool must_pause() override { return false; }
  void note_samples(std::int64_t count) override { progress_.reach((done_ += static_cast<double>(count)) / all_); }

 private:
  trace::Progress progress_;
  double all_, done_ = 0;
};

class DeviceTracer final : public Backend {
 public:
  DeviceTracer(RendererKind kind, std::shared_ptr<gpu::Device> device) : kind_(kind), device_(std::move(device)) {}

  std::shared_ptr<FrameResult> render(const Job& job) override {
    if (kind_ == RendererKind::whitted && job.scene.billboard_count > 0 && trace::wants_light(job))
      fail(ErrorCode::invalid_argument, "billboards: Whitted's tracer cannot draw them; use the path tracer");
    const auto start = std::chrono::steady_clock::now();
    const int threads = trace::threads_for(job.shot);
    if (!arena_ || arena_->max_concurrency() != threads) arena_.emplace(threads);
    if (!session_) session_ = std::make_unique<Session>(kind_, device_);
    if (!session_->scene || !session_->scene->is_of(job.scene)) {
      session_->scene.emplace(kind_, job.scene);
      session_->wave_size = WaveSize(session_->graph.capabilities());
    }
    const double waited_before = session_->graph.waited_ms();
    Work work(session_->graph, *session_->scene, job, trace::options_of(kind_, job));
    auto result = std::make_shared<TracedResult>(spares_);
    try {
      arena_->execute([&] { draw(work, *result); });
    } catch (const Error& error) {
      if (is_fault_of_device(error) || work.is_recording()) session_.reset();
      throw;
    } catch (...) {
      // A shot's callback may throw to cancel it, and is called only between submissions.
      if (work.is_recording()) session_.reset();
      throw;
    }
    result->stats = work.stats;
    result->stats.device = work.graph.capabilities().name;
    result->stats.gpu_bytes = work.graph.resident_bytes();
    const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
    result->stats.cpu_ms = taken.count() - work.waited_ms - (work.graph.waited_ms() - waited_before);
    return result;
  }

 private:
  /// All that is on the device. After an error it may be behind its record here, so the next frame starts afresh.
  struct Session {
    Session(RendererKind kind, std::shared_ptr<gpu::Device> device)
        : graph(std::move(device)),
          integrator(kind == RendererKind::path ? make_path_integrator() : make_whitted_integrator()) {}

    gpu::FrameGraph graph;
    std::unique_ptr<Integrator> integrator;
    std::optional<SceneCopy> scene;
    WaveSize wave_size{graph.capabilities()};
    FilmStore film;
    trace::GuideTraining training;
    trace::LastStill last_still;
  };

  void draw(Work& work, FrameResult& result) {
    const Job& job = work.job;
    Downloads downloads(work, *spares_);
    // The scene goes first and by itself, so that neither a time limit nor a wave's time counts it.
    session_->wave_size.start_job(work.scene());
    add_labels(work, downloads, result);
    downloads.run();
    if (!trace::wants_light(job)) return;

    FilmStore& store = session_->film;
    if (!session_->last_still.is_continued_by(job, work.options)) {
      store.reset(work.graph, job.shot.size, job.shot.film.first_sample);
      session_->training = trace::GuideTraining(job.shot.size, work.options.seed);
    }
    DeviceFilm film(work, store, *session_->integrator, session_->wave_size);
    bool shows_scene = true;
    if (kind_ == RendererKind::whitted) {
      WhittedPacing pacing(job.shot, static_cast<double>(store.counts.size()) * work.options.samples);
      film.add_samples(work.options.samples, pacing);
    } else {
      shows_scene = trace::run_path_passes(film, session_->training, work.options, job);
      work.stats.samples = static_cast<int>(std::ranges::min(store.counts));
      if (work.stats.samples == work.options.samples) session_->last_still.remember(job, work.options);
    }
    develop_film(work, film, {static_cast<std::uint32_t>(store.first_sample), kind_ == RendererKind::whitted},
                 shows_scene, downloads, result);
  }

  RendererKind kind_;
  std::shared_ptr<gpu::Device> device_;
  std::unique_ptr<Session> session_;
  std::optional<tbb::task_arena> arena_;
  std::shared_ptr<SpareImages> spares_ = std::make_shared<SpareImages>();
};

}  // namespace

std::unique_ptr<Backend> make_tracer(RendererKind kind, std::shared_ptr<gpu::Device> device) {
  return std::make_unique<DeviceTracer>(kind, std::move(device));
}

}  // namespace rushlight::gpu_trace
