#pragma once

#include <algorithm>
#include <atomic>
#include <mutex>

#include "rushlight/renderer.hpp"

namespace rushlight::trace {

/// Tells the shot of each thousandth of the work.
class Progress {
 public:
  explicit Progress(const Shot& shot) : shot_(shot) {}

  void reach(double share) {
    const auto step = static_cast<int>(std::min(share, 1.0) * steps);
    if (!shot_.progress || step <= told_) return;
    const std::scoped_lock lock(mutex_);
    if (step <= told_) return;
    told_ = step;
    shot_.progress(static_cast<double>(step) / steps);
  }

 private:
  static constexpr int steps = 1000;

  const Shot& shot_;
  std::atomic<int> told_ = 0;
  std::mutex mutex_;
};

}  // namespace rushlight::trace
