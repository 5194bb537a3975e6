#include "progress.hpp"

#include <fmt/core.h>

#include "core/files.hpp"

namespace rushlight::cli {

Progress::Progress(std::string label) : label_(std::move(label)), watched_(stderr_is_a_terminal()) {}

Progress::~Progress() {
  if (last_shown_ != start_) std::fputs("\r\033[K", stderr);
}

void Progress::show(double share) {
  constexpr std::chrono::milliseconds interval(250);
  const Clock::time_point now = Clock::now();
  if (!watched_ || share <= 0 || now - last_shown_ < interval) return;
  last_shown_ = now;
  const double seconds_left = std::chrono::duration<double>(now - start_).count() * (1 - share) / share;
  fmt::print(stderr, "\r\033[K{} {:3.0f}%, {:.0f} s left", label_, 100 * share, seconds_left);
}

}  // namespace rushlight::cli
