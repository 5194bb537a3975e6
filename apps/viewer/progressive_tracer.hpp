#pragma once

#include <atomic>
#include <future>

#include "widgets.hpp"

namespace rushlight::viewer {

/// Runs a ray tracer on another thread: a coarse picture at once, and then ever better ones.
class ProgressiveTracer {
 public:
  ProgressiveTracer(RendererKind kind, ImGuiRenderer& imgui) : picture(imgui), kind_(kind), renderer_(kind) {}
  ~ProgressiveTracer() { stop(); }

  /// Call it before the scene is edited. A coarse picture is finished first, so that there is always one to show.
  void stop();
  /// The picture is out of date.
  void restart();
  /// Takes what is finished, and starts the next. The shot's first buffer is shown. Returns whether `picture` changed.
  bool advance(const Scene& scene, const Shot& shot);

  bool is_busy() const { return work_.valid() || !finished_; }
  /// Whether it shows the scene as it is, at full size.
  bool is_sharp() const { return shown_step_ > 0; }
  std::string status() const;

  Picture picture;
  Image shown;  ///< What `picture` holds.
  std::optional<Frame> frame;

 private:
  /// Each has four times the samples of the last, so the earlier ones add only a third to the time.
  int samples_at(int step) const { return 1 << 2 * std::max(step - 1, 0); }
  void start(const Scene& scene, Shot shot);

  RendererKind kind_;
  Renderer renderer_;
  std::future<std::pair<Frame, Image>> work_;
  std::atomic<bool> cancelled_ = false;
  std::atomic<double> progress_ = 0;
  int next_step_ = 0, running_step_ = 0, shown_step_ = 0;
  bool outdated_ = false, finished_ = false;
};

}  // namespace rushlight::viewer
