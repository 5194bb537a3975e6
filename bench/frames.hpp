#pragma once

#include "benchmarks.hpp"

// Times the real-time renderer.
namespace rushlight::bench {

/// Turns off every effect but direct light.
void turn_effects_off(Settings& settings);

/// Plays a demo at 60 frames a second with the GPU kept busy, and gives the medians over the frames. The picture is
/// finished on the GPU and stays there. A software driver gets few and small frames, unless the options say otherwise.
Case time_frames(std::string name, Demo& demo, const Options& options, int frames = 300);

}  // namespace rushlight::bench
