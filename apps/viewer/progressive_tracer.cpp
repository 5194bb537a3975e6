#include "progressive_tracer.hpp"

#include "history.hpp"

namespace rushlight::viewer {
namespace {

struct Cancelled {};

}  // namespace

void ProgressiveTracer::stop() {
  restart();
  if (work_.valid()) work_.wait();
}

void ProgressiveTracer::restart() {
  cancelled_ = running_step_ > 0;
  outdated_ = true;
  finished_ = false;
  next_step_ = shown_step_ = 0;
}

void ProgressiveTracer::start(const Scene& scene, Shot shot) {
  constexpr int coarse_height = 135, most_samples = 4096;
  running_step_ = next_step_++;
  const int divisor = running_step_ == 0 ? std::max(shot.size.height / coarse_height, 1) : 1;
  shot.size = {std::max(shot.size.width / divisor, 1), std::max(shot.size.height / divisor, 1)};
  shot.samples = samples_at(running_step_);
  const bool is_light = shot.buffers.front() == "picture" || shot.buffers.front() == "light";
  finished_ = running_step_ > 0 && shot.samples >= (!is_light ? 1 : kind_ == RendererKind::path ? most_samples : 4);
  shot.progress = [this](double share) {
    progress_ = share;
    if (cancelled_) throw Cancelled{};
  };
  progress_ = 0;
  cancelled_ = outdated_ = false;
  work_ = std::async(std::launch::async, [this, &scene, shot] {
    Frame result = renderer_.render_still(scene, shot);
    return std::pair(result, result.picture(shot.buffers.front()));
  });
}

bool ProgressiveTracer::advance(const Scene& scene, const Shot& shot) {
  bool changed = false;
  if (work_.valid() && work_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    try {
      changed = attempt([&] { std::tie(frame, shown) = work_.get(); });
      if (!outdated_) finished_ |= !changed;
      if (changed) picture.set(shown);
      if (changed && !outdated_) shown_step_ = running_step_;
    } catch (const Cancelled&) {
      // The next one starts below.
    }
  }
  if (!work_.valid() && !finished_) start(scene, shot);
  return changed;
}

std::string ProgressiveTracer::status() const {
  const std::string done = is_sharp() ? fmt::format("{} spp", samples_at(shown_step_)) : "preview";
  return is_busy() ? fmt::format("{}, next {:.0f}%", done, 100 * progress_) : done;
}

}  // namespace rushlight::viewer
