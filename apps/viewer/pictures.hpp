#pragma once

#include "progressive_tracer.hpp"

namespace rushlight::viewer {

/// The first three are in the order of RendererKind.
enum class Mode { realtime, whitted, path, split, flip };

/// The real-time renderer in a window: quick frames while anything changes, and then a settled one.
class LivePicture {
 public:
  explicit LivePicture(Screen& screen)
      : picture(screen.imgui()),
        redrawn(screen.imgui()),
        window_(screen.window()),
        renderer_(screen.device()),
        software_(screen.is_software()),
        divisor_(software_ ? 4 : 1) {}

  void restart();
  /// The shot's first buffer is shown. Returns whether `frame` has changed.
  bool advance(const Scene& scene, const Shot& shot);
  /// The settled picture, whatever it costs.
  Frame still(const Scene& scene, const Shot& shot);
  bool is_busy() const { return changed_ || frames_to_settle_ > 0 || running_; }
  std::string status() const;

  Picture picture;
  Picture redrawn;  ///< Where shadows were drawn anew, while `shows_redrawn`.
  bool shows_redrawn = false;
  std::optional<Frame> frame;  ///< The last that was finished, if it was read back.
  FrameStats stats;
  TimingGraph timings;

 private:
  void collect_last_frame();

  const Window& window_;
  vulkan::Renderer renderer_;
  bool software_;
  int divisor_;  ///< Of the size, while things change.
  std::optional<Frame> running_;
  bool running_reduced_ = false, running_still_ = false, running_is_read_ = false;
  bool started_ = false, changed_ = true, lit_itself_ = false;
  int frames_to_settle_ = 0;
  double changed_at_ = 0;
};

/// What a 3D scene's window shows: a renderer, or two side by side, and one of their buffers.
class Pictures {
 public:
  Pictures(Screen& screen, RendererKind kind);

  /// Call it before the scene is edited.
  void stop();
  /// The camera has moved.
  void restart();
  void draw(const Scene& scene, const Camera& camera, const Area& area, bool bare);

  /// The light whose shadow maps are shown.
  void inspect(LightId light);
  void show_shadow_map() { choose(Mode::realtime, "shadow.map"); }

  void list_commands(std::vector<Command>& commands);
  void draw_choices();
  void draw_timings() const { live_.timings.draw(); }
  std::string status(const Area& area) const;
  std::optional<double> next_frame() const;
  Image screenshot(const Scene& scene);
  /// The light that was last read back, if any was.
  const Image* light() const { return last_lit_ ? &last_lit_->image("light") : nullptr; }
  void keep_choices_of(const Pictures& earlier) { choose(earlier.mode_, earlier.buffer_); }

  /// Or else something that is not seen through the camera.
  bool shows_the_scene() const { return buffer_ != "shadow.map" && buffer_ != "shadow.atlas"; }
  /// Whether the mouse is dragging the line of the split view.
  bool holds_mouse() const { return drags_split_; }

 private:
  struct Difference {
    Image errors, heat;
    double mean = 0;
  };

  void choose(Mode mode, std::string buffer);
  std::vector<std::string> buffers() const;
  bool uses_live() const { return mode_ != Mode::whitted && mode_ != Mode::path; }
  /// Null in real time alone.
  ProgressiveTracer* tracer() {
    return mode_ == Mode::realtime ? nullptr : mode_ == Mode::whitted ? &whitted_ : &path_;
  }
  const ProgressiveTracer* tracer() const { return const_cast<Pictures*>(this)->tracer(); }
  void compare();
  void draw_split(const Area& area, bool bare);

  Mode mode_;
  std::string buffer_ = "picture";
  LightId inspected_;
  Shot shot_;
  LivePicture live_;
  std::optional<Frame> last_lit_;
  ProgressiveTracer whitted_, path_, boxes_;
  bool shows_boxes_ = false;
  float split_ = 0.5f;
  bool drags_split_ = false;
  Picture heat_;
  Difference difference_;
  std::future<Difference> comparing_;
  bool must_compare_ = false;
};

}  // namespace rushlight::viewer
