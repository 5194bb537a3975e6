#pragma once

#include <functional>

#include "trace/options.hpp"
#include "view/shutter.hpp"

namespace rushlight::trace {

/// Takes a tracer's world through the time for which a job's shutter is open. All pixels take a sample at one moment,
/// so the hierarchy is refitted once for each sample, and rays need no time of their own.
class Moments {
 public:
  /// `catch_up` brings the world, the lights and the fog up to date with a job whose scene has been posed.
  Moments(const Job& job, const TraceOptions& options, std::function<void(const Job&)> catch_up)
      : job_(job), seed_(options.seed), catch_up_(std::move(catch_up)) {}

  /// If not, there is only the job's own.
  bool are_many() const { return job_.shutter != nullptr; }

  /// Returns the job of that moment, which lasts until the next call.
  const Job& go_to(double share) {
    if (!job_.shutter) return job_;
    catch_up_(posed_.emplace(job_.shutter->pose(job_, share)));
    return *posed_;
  }
  const Projection& go_to_sample(std::int64_t sample) {
    return go_to(Shutter::share_of_sample(seed_, sample)).projection;
  }

 private:
  const Job& job_;
  std::uint32_t seed_;
  std::function<void(const Job&)> catch_up_;
  std::optional<Job> posed_;
};

}  // namespace rushlight::trace
