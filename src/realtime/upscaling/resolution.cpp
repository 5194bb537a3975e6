#include "realtime/upscaling/resolution.hpp"

#include <algorithm>
#include <cmath>

namespace rushlight::realtime {
namespace {

// What quality=low draws, unless that takes a smaller scale than this. Drivers pad images to 128 rows, so 540 would
// waste a sixth.
constexpr double pixels_at_low_quality = 910 * 512, least_scale_at_low_quality = 0.47;

// Each has about a sixth fewer pixels than the one above, and the last has half of the width.
constexpr int steps_to_half = 8;
// It goes by the median of so many frames, so a hitch moves nothing. Slow frames hurt more than soft ones.
constexpr std::ptrdiff_t frames_to_go_down = 7, frames_to_go_up = 45;
// A move aims at this share of the target, so that the next is far off.
constexpr double aimed_share = 0.92;

double median_of_last(const std::deque<double>& times, std::ptrdiff_t count) {
  std::vector<double> last(times.end() - count, times.end());
  std::ranges::nth_element(last, last.begin() + count / 2);
  return last[count / 2];
}

}  // namespace

double largest_scale(const Job& job) {
  const SettingValues& settings = job.settings;
  if (settings.resolution_scale) return *settings.resolution_scale;
  if (settings.quality != Quality::low || settings.antialiasing != Antialiasing::taa) return 1;
  return std::clamp(std::sqrt(pixels_at_low_quality / job.shot.size.width / job.shot.size.height),
                    least_scale_at_low_quality, 1.0);
}

Projection scaled(const Projection& camera, double scale) {
  const auto side = [&](int whole) { return std::max(static_cast<int>(std::lround(whole * scale)), 1); };
  return resized(camera, {side(camera.size.width), side(camera.size.height)});
}

double ResolutionSteps::share() const {
  return std::exp2(-static_cast<double>(step_) / steps_to_half);
}

void ResolutionSteps::add_time(double ms, double target_ms) {
  times_.push_back(ms);
  if (std::ssize(times_) > frames_to_go_up) times_.pop_front();
  if (std::ssize(times_) < frames_to_go_down) return;
  double usual_ms = median_of_last(times_, frames_to_go_down);
  if (usual_ms <= target_ms) {
    if (std::ssize(times_) < frames_to_go_up) return;
    usual_ms = std::max(usual_ms, median_of_last(times_, frames_to_go_up));
  }
  // It takes all of the time to follow the pixels. Some does not, so a move either way falls short, and none is undone.
  const double steps_down = std::ceil(0.5 * steps_to_half * std::log2(usual_ms / (aimed_share * target_ms)));
  if (usual_ms <= target_ms && steps_down >= 0) return;
  const int step = static_cast<int>(std::clamp<double>(step_ + steps_down, 0, steps_to_half));
  if (std::exchange(step_, step) != step) times_.clear();
}

double DynamicResolution::next_scale(const gpu::FrameGraph& graph, const Job& job) {
  if (job.settings.target_ms == 0) *this = {};
  if (job.settings.target_ms == 0 || !job.elapsed_seconds) return largest_scale(job);
  while (!unread_.empty() && unread_.front()->submissions() > 0 && unread_.front()->is_done()) {
    double ms = 0;
    for (const gpu::Ticket::Section& section : unread_.front()->timings()) ms += section.ms;
    unread_.pop_front();
    const double share = steps_.share();
    steps_.add_time(ms, job.settings.target_ms);
    if (steps_.share() != share) unread_.clear();
  }
  unread_.push_back(graph.next_ticket());
  return largest_scale(job) * steps_.share();
}

}  // namespace rushlight::realtime
