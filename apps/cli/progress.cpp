#include "progress.hpp"

#include <fmt/core.h>

#include "os/console.hpp"

namespace rushlight::cli {

Progress::Progress(std::string label) : label_(std::move(label)), watched_(stderr_is_a_terminal()) {}

Progress::~Progress() {
  if (last_shown_ != start_) std::fputs("\r\033[K", stderr);
}

void Progress::clear_line() const {
  if (watched_) std::fputs("\r\033[K", stderr);
}

void Progress::show(double share) {
  constexpr std::chrono::milliseconds interval(250);
  const Clock::time_point now = Clock::now();
  // Work that was resumed says nothing of the pace.
  if (!first_share_) first_share_ = share;
  if (!watched_ || share <= *first_share_ || now - last_shown_ < interval) return;
  last_shown_ = now;
  const double seconds = std::chrono::duration<double>(now - start_).count() * (1 - share) / (share - *first_share_);
  const auto left = static_cast<long long>(std::min(seconds, 1e12));
  constexpr int bar_width = 24;
  const std::string done(static_cast<std::size_t>(std::min(share, 1.0) * bar_width), '=');
  fmt::print(stderr, "\r\033[K{} [{:{}}] {:3.0f}%, {}:{:02}:{:02} left", label_, done, bar_width, 100 * share,
             left / 3600, left / 60 % 60, left % 60);
}

}  // namespace rushlight::cli
