#pragma once

#include <algorithm>
#include <bit>

#include "gpu_trace/frame_scene.hpp"

namespace rushlight::gpu_trace {

/// Learns how many samples of a scene make a good wave. No picture depends on it.
class WaveSize {
 public:
  explicit WaveSize(const gpu::Capabilities& device)
      // A GPU takes no less time over a smaller wave than this, since it waits for the longest path.
      : least_(device.software ? 1 << 12 : 1 << 16),
        most_bytes_(std::min<std::uint64_t>(std::uint64_t{3} << 30, device.memory_bytes / 4)) {}

  std::size_t samples(std::size_t bytes_each) const { return std::min<std::size_t>(size_, most_bytes_ / bytes_each); }

  /// It starts small again if the scene has changed in a way that may make samples far slower.
  void start_job(const FrameScene& scene) {
    const LightsSetup& lights = scene.setup.lights;
    const uvec4 kind(scene.features, scene.setup.bounces, std::bit_width(lights.lamp_count + lights.listed_count),
                     std::bit_width(scene.world.id_count));
    if (std::exchange(kind_, kind) != kind) size_ = least_;
  }

  /// `longest_ms` is of one submission.
  void note(std::size_t size, double ms, double longest_ms) {
    // A wave of very long paths takes many submissions, however small it is.
    ms = std::max({longest_ms, ms / most_submissions, 1e-3});
    const auto fitting = static_cast<std::size_t>(static_cast<double>(size) * std::min(wanted_ms / ms, most_growth));
    size_ = std::clamp(ms > wanted_ms ? fitting : std::max(fitting, size_), least_, most_samples);
  }

 private:
  /// Longer waves fill the GPU better, since each ends with a few long paths. Two are in flight, and a stop waits for
  /// both.
  static constexpr double wanted_ms = 40;
  static constexpr double most_submissions = 8;
  /// The next part of the picture may be slower too.
  static constexpr double most_growth = 8;
  static constexpr std::size_t most_samples = 1 << 23;

  std::size_t least_;
  std::uint64_t most_bytes_;
  std::size_t size_ = least_;
  uvec4 kind_{0};
};

}  // namespace rushlight::gpu_trace
