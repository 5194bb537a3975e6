#pragma once

#include "benchmarks.hpp"

// Times the real-time renderer.
namespace rushlight::bench {

/// Turns off every effect but direct light.
void turn_effects_off(Settings& settings);

enum class Pace {
  overlapped,     ///< The GPU is kept busy, and `wall_ms` is the mean.
  one_at_a_time,  ///< Each frame is waited for, and `wall_ms` is the median.
};

/// Plays a demo at 60 frames a second, and gives the medians over the frames. The picture is finished on the GPU and
/// stays there. A software driver gets few and small frames, unless the options say otherwise.
Case time_frames(std::string name, Demo& demo, const Options& options, int frames = 300, Pace pace = Pace::overlapped);

}  // namespace rushlight::bench
