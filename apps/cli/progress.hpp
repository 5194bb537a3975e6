#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace rushlight::cli {

/// A bar on stderr that shows how far long work has come. It shows only on a terminal, and goes when the work ends.
class Progress {
 public:
  explicit Progress(std::string label);
  Progress(const Progress&) = delete;
  ~Progress();

  void show(double share);
  /// Call it before anything else is printed, from any thread.
  void clear_line() const;

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  bool watched_;
  std::optional<double> first_share_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_shown_ = start_;
};

}  // namespace rushlight::cli
