#pragma once

#include "benchmarks.hpp"
#include "rushlight/renderer.hpp"

// Times the real-time renderer.
namespace rushlight::bench {

inline constexpr int frames_per_second = 60;

/// Turns off every effect but direct light.
void turn_effects_off(Settings& settings);

/// The user's, or else the scene's first, or else one that frames the scene.
Camera camera_of(const Scene& scene, const Options& options);

/// Poses all that moves.
void go_to(Demo& demo, double seconds);

enum class Pace {
  overlapped,     ///< The GPU is kept busy, and `wall_ms` is the mean.
  one_at_a_time,  ///< Each frame is waited for, and `wall_ms` is the median.
};

/// A demo, played as a game would play it, with the user's settings. A software driver gets few and small frames,
/// unless the options say otherwise.
class Playback {
 public:
  Playback(std::string name, Demo& demo, const Options& options, int frames);

  /// The scene's time in the frame that play() returns.
  double last_seconds() const { return static_cast<double>(warm_up_ + frames_) / frames_per_second; }

  /// Times the frames, whose pictures are finished on the GPU and stay there. It returns the last one, with these
  /// buffers. That one is left out of the medians, because it is read back.
  Frame play(Pace pace, std::vector<std::string> buffers);
  /// Goes on for some frames with timed passes, which do not overlap.
  void time_passes();

  Scene& scene() { return demo_.scene; }

  Renderer renderer;
  Shot shot;
  bool on_software;
  Case result;

 private:
  Demo& demo_;
  int warm_up_, frames_;
};

/// Where the picture of a case goes.
std::filesystem::path picture_path(const Options& options, std::string name);

/// What finish_case() needs of the last frame.
std::vector<std::string> buffers_to_finish(const Options& options);
/// Judges the last frame or writes its picture, if the options ask, and times the passes.
Case finish_case(Playback& playback, const Frame& last, const Options& options);

/// All of a Playback, if the options want it.
void time_frames(const Report& report, std::string name, Demo& demo, const Options& options, int frames = 300,
                 Pace pace = Pace::overlapped);

}  // namespace rushlight::bench
