#pragma once

#include "command.hpp"
#include "rushlight/renderer.hpp"
#include "scenes.hpp"

namespace rushlight::cli {

struct FrameRange {
  int first = 0, last = 0;
};

/// A file, or a sequence of them, and what it shows.
struct Output {
  std::string shown;  ///< A buffer; or depth16 or distance16, for a 16-bit PNG of one.
  std::string name;   ///< It may have #### in it.
  std::string_view option = "--output";

  std::string buffer() const;
  bool is_16_bit() const { return buffer() != shown; }
  bool is_video() const;
  /// Whether it holds real values, and not a picture.
  bool holds_values() const;
};

/// What `rushlight render` was given.
struct RenderOptions {
  std::string scene;
  std::string output;
  RendererKind renderer = RendererKind::realtime;
  std::optional<Size> size;
  CameraChoice view;
  std::vector<std::string> settings;
  std::vector<std::string> shown;
  std::vector<Output> also;
  std::optional<double> depth_scale;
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
  std::optional<double> shutter;
  std::string animation;
  std::string variant;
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

  bool is_video() const;
  /// Those of --output, and then those of --also. Only the first may be a video.
  std::vector<Output> outputs() const;
  /// Those that are written, each once.
  std::vector<std::string> buffers() const;
  bool shows_light() const;
  bool shows_flow() const;
  /// Whether the path tracer fills a film.
  bool takes_samples() const;

  /// A file of each frame, such as its film, from a name that may have #### in it.
  std::filesystem::path file_of(const std::string& name, int frame) const;
  /// Where a frame goes. Those of a video go to a folder beside it.
  std::filesystem::path output_of(int frame, const Output& output) const;
  /// Empty if the render has no use for one.
  std::filesystem::path checkpoint_of(int frame) const;

  static constexpr double default_fps = 30;
};

std::vector<Argument> render_arguments(RenderOptions& options);
/// Unless they name frames or a time, a turntable or a camera path is rendered whole.
RenderOptions with_implied_frames(RenderOptions options);
/// Throws Error if they contradict each other.
void check_options(const RenderOptions& options);

/// --confine, --trust-code and --allow.
void add_loading_arguments(std::vector<Argument>& arguments, LoadOptions& options);

std::string_view name_of(RendererKind kind);
RendererKind parse_renderer(std::string_view text);
Size parse_size(std::string_view text);
Point parse_point(std::string_view text);

}  // namespace rushlight::cli
