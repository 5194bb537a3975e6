#pragma once

#include <functional>

#include "rushlight/image.hpp"
#include "trace/guiding/path_guide.hpp"

namespace rushlight::trace {

/// Which guide each of a picture's samples has. That depends on the sample's index and not on how many are asked for,
/// so pauses and ranges of samples change nothing. The first samples have none, and later ones have better ones.
class GuideTraining {
 public:
  /// Traces training paths, steered by guide(), and fills in their records, which are zero. Path i has the sampler of
  /// `seed` and i, whose first draw is its point in the whole picture. It returns false if it was told to stop.
  using TracePaths = std::function<bool(std::uint32_t seed, std::span<GuideRecord> records)>;

  GuideTraining() = default;
  GuideTraining(Size picture, std::uint32_t seed) : picture_(picture), seed_(seed) {}

  /// Trains the guide for a sample, which is no earlier than the last. Returns false if `trace` did.
  bool train_for(std::int64_t sample, const TracePaths& trace);
  const PathGuide& guide() const { return guide_; }
  /// The first sample that this guide is not for.
  std::int64_t end() const;

 private:
  Size picture_{1, 1};
  std::uint32_t seed_ = 0;
  int rounds_done_ = 0;
  PathGuide guide_;
};

}  // namespace rushlight::trace
