#pragma once

#include "command.hpp"
#include "rushlight/renderer.hpp"
#include "scenes.hpp"

namespace rushlight::cli {

struct FrameRange {
  int first = 0, last = 0;
};

/// What `rushlight render` was given.
struct RenderOptions {
  std::string scene;
  std::string output;
  RendererKind renderer = RendererKind::realtime;
  std::optional<Size> size;
  CameraChoice view;
  std::vector<std::string> settings;
  std::string show;
  std::string stats;
  std::optional<int> threads;
  std::uint32_t seed = 0;
  std::optional<int> samples;
  std::optional<int> bounces;
  bool denoise = false;
  bool flashlight = false;
  std::optional<int> light;
  std::optional<double> time;
  std::optional<FrameRange> frames;
  std::optional<double> fps;
  std::string animation;
  LoadOptions loading;
  std::optional<double> turntable;
  std::string camera_path;
  bool resume = false;
  std::optional<int> first_sample;
  std::string film;
  std::vector<std::string> merged;

  FrameRange frame_range() const { return frames.value_or(FrameRange{}); }
  double frames_per_second() const { return fps.value_or(default_fps); }
  int frames_in_a_turn() const;
  double seconds_per_frame() const { return 1 / fps.value_or(default_fps); }
  double time_of(int frame) const { return frames ? frame / fps.value_or(default_fps) : time.value_or(0); }
  /// Where a frame goes.
  std::filesystem::path output_of(int frame) const;

  static constexpr double default_fps = 30;
};

std::vector<Argument> render_arguments(RenderOptions& options);
/// Unless they name frames or a time, a turntable or a camera path is rendered whole.
RenderOptions with_implied_frames(RenderOptions options);
/// Throws Error if they contradict each other, or if an output has nowhere to go.
void check_options(const RenderOptions& options);

RendererKind parse_renderer(std::string_view text);
Size parse_size(std::string_view text);
Point parse_point(std::string_view text);

}  // namespace rushlight::cli
