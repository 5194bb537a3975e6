#pragma once

#include <algorithm>
#include <filesystem>
#include <utility>
#include <vector>

#include "os/files.hpp"
#include "window.hpp"

namespace rushlight::viewer {

/// Tells when files have changed, and have stopped changing.
class FileWatcher {
 public:
  explicit FileWatcher(std::vector<std::filesystem::path> files = {})
      : files_(std::move(files)), known_(stamps()), last_(known_) {}

  bool take_change() {
    if (glfwGetTime() < next_look_) return false;
    next_look_ = glfwGetTime() + interval;
    const std::vector<std::int64_t> now = stamps();
    return std::exchange(last_, now) == now && std::exchange(known_, now) != now;
  }

  /// A change that is on its way to those that it already watches is not lost.
  void watch_too(const std::vector<std::filesystem::path>& files) {
    for (const std::filesystem::path& file : files) {
      if (std::ranges::count(files_, file) > 0) continue;
      files_.push_back(file);
      known_.push_back(stamps().back());
      last_.push_back(known_.back());
    }
  }

  static constexpr double interval = 0.3;

 private:
  std::vector<std::int64_t> stamps() const {
    std::vector<std::int64_t> times;
    for (const std::filesystem::path& file : files_) times.push_back(write_time_of(file));
    return times;
  }

  std::vector<std::filesystem::path> files_;
  std::vector<std::int64_t> known_, last_;
  double next_look_ = 0;
};

}  // namespace rushlight::viewer
