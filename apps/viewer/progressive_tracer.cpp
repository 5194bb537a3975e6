#include "progressive_tracer.hpp"

#include "history.hpp"

namespace rushlight::viewer {
namespace {

struct Cancelled {};

int most_samples_of(RendererKind kind, const std::string& buffer) {
  constexpr int of_paths = 4096, of_whitted = 4;
  return buffer != "picture" && buffer != "light" ? 1 : kind == RendererKind::path ? of_paths : of_whitted;
}

}  // namespace

void ProgressiveTracer::stop() {
  restart();
  if (thread_.valid()) thread_.wait();
}

void ProgressiveTracer::restart() {
  cancelled_ = !running_.is_first;
  outdated_ = true;
  finished_ = false;
  shown_samples_ = 0;
  refinement_.restart();
}

void ProgressiveTracer::start(const Scene& scene, Shot shot) {
  const int most_samples = most_samples_of(kind_, shot.buffers.front());
  running_ = refinement_.next(shot.size, most_samples);
  runs_at_full_size_ = std::exchange(shot.size, running_.size) == running_.size;
  shot.samples = running_.samples;
  finished_ = runs_at_full_size_ && running_.samples == most_samples;
  cancelled_ = outdated_ = false;
  // By an exception, so that no time goes to developing a picture that nobody will see.
  const auto leave_if_cancelled = [this](auto...) { return cancelled_ ? throw Cancelled{} : false; };
  shot.progress = leave_if_cancelled;
  if (kind_ == RendererKind::path) shot.film.stop = leave_if_cancelled;

  std::packaged_task<Result()> work([this, &scene, shot] {
    const double start = glfwGetTime();
    const Frame still = renderer_.render_still(scene, shot);
    return Result{still, still.picture(shot.buffers.front()), glfwGetTime() - start};
  });
  result_ = work.get_future();
  thread_ = std::async(std::launch::async, [work = std::move(work)]() mutable {
    work();
    glfwPostEmptyEvent();  // The tracer is idle until the window starts its next step.
  });
}

bool ProgressiveTracer::collect() {
  if (!result_.valid() || result_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
  std::optional<Result> result;
  try {
    if (!attempt([&] { result = result_.get(); })) finished_ |= !outdated_;
  } catch (const Cancelled&) {
    return false;
  }
  if (!result) return false;
  refinement_.took(result->seconds);
  frame = result->frame;
  shown = std::move(result->picture);
  if (outdated_ || !runs_at_full_size_) return true;
  // Only the path tracer's light has a count of its own, which a limit of the scene's may have cut short.
  shown_samples_ = frame->stats().samples > 0 ? frame->stats().samples : running_.samples;
  finished_ |= shown_samples_ < running_.samples;
  return true;
}

bool ProgressiveTracer::advance(const Scene& scene, const Shot& shot) {
  const bool changed = collect();
  if (!result_.valid() && !finished_) start(scene, shot);
  if (changed) picture.set(shown);
  return changed;
}

std::string ProgressiveTracer::status() const {
  return is_sharp() ? fmt::format("{} spp{}", shown_samples_, is_busy() ? ", tracing" : "") : "preview";
}

}  // namespace rushlight::viewer
