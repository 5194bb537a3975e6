#pragma once

#include <atomic>
#include <future>

#include "refinement.hpp"
#include "widgets.hpp"

namespace rushlight::viewer {

/// Runs a ray tracer on another thread: one sample at once, and then ever more. Each still goes on from the film of
/// the last. On a GPU the tracer has a device of its own, so the window's queue never waits behind it.
class ProgressiveTracer {
 public:
  ProgressiveTracer(RendererKind kind, ImGuiRenderer& imgui) : picture(imgui), kind_(kind), renderer_(kind) {}
  ~ProgressiveTracer() { stop(); }

  /// Call it before the scene is edited. A first picture is finished first, so that there is always one to show.
  void stop();
  /// The picture is out of date.
  void restart();
  /// Takes what is finished, and starts the next. The shot's first buffer is shown. Returns whether `picture` changed.
  bool advance(const Scene& scene, const Shot& shot);

  bool is_busy() const { return result_.valid() || !finished_; }
  /// Whether it shows the scene as it is, at full size.
  bool is_sharp() const { return shown_samples_ > 0; }
  std::string status() const;

  Picture picture;
  Image shown;  ///< What `picture` holds.
  std::optional<Frame> frame;

 private:
  struct Result {
    Frame frame;
    Image picture;
    double seconds;
  };

  void start(const Scene& scene, Shot shot);
  /// Returns whether there is a new picture.
  bool collect();

  RendererKind kind_;
  Renderer renderer_;
  Refinement refinement_;
  Refinement::Step running_;
  bool runs_at_full_size_ = false;
  std::future<Result> result_;
  std::future<void> thread_;
  std::atomic<bool> cancelled_ = false;
  int shown_samples_ = 0;  ///< 0 for a reduced or outdated picture.
  bool outdated_ = false, finished_ = false;
};

}  // namespace rushlight::viewer
