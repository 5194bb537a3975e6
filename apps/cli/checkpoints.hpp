#pragma once

#include <atomic>

#include "os/console.hpp"
#include "render_options.hpp"

namespace rushlight::cli {

/// The films beside a render's outputs. While one lives for the path tracer, the first Ctrl-C or request to terminate
/// stops the tracer and not the program. A render that takes no samples leaves every checkpoint alone.
class Checkpoints {
 public:
  explicit Checkpoints(const RenderOptions& options);

  /// Whether a frame has been begun and not ended.
  bool is_unfinished(int frame) const;
  FilmOptions begin(int frame);
  /// Whether an interrupt has cut the last frame short.
  bool cut_short() const { return cut_short_; }
  /// Call it once the finished frame is written.
  void end(int frame, const FrameStats& stats, const Settings& settings) const;

 private:
  const RenderOptions& options_;
  std::optional<InterruptCatcher> interrupts_;
  bool resumed_ = false;
  std::atomic<bool> cut_short_ = false;
};

}  // namespace rushlight::cli
