#pragma once

#include "core/settings.hpp"
#include "error/reference.hpp"
#include "frames.hpp"

namespace rushlight::bench {

/// The user's, or else those that real time has been asked to show. None is the path tracer's default.
std::optional<int> reference_bounces(const Scene& scene, const Options& options);

/// Compares real-time frames of a scene, as it stands, with the path tracer's.
class Judge {
 public:
  /// What a frame must have kept.
  static std::vector<std::string> buffers() { return {"light", "depth"}; }

  /// Finds the reference, and adds its figures to the playback's.
  Judge(const Scene& scene, Playback& playback, const Options& options);

  float exposure() const { return reference_.exposure; }

  /// Adds the frame's mean FLIP and its ratio of light, under names that start with `prefix`. With a folder for
  /// pictures, it writes the frame, the reference and their FLIP side by side.
  void add_error(const Frame& frame, const std::string& prefix, Case& result) const;

 private:
  const Options& options_;
  SettingValues settings_;
  Reference reference_;
  Image developed_;
};

}  // namespace rushlight::bench
