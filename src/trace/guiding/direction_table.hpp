#pragma once

#include <array>
#include <span>

#include "optics/path_guide.h"

namespace rushlight::trace {

/// Where rays should go, as far as some of them tell.
struct DirectionTable {
  /// Their mean, weighted by their evidence.
  friend DirectionTable operator+(const DirectionTable& one, const DirectionTable& other);
  /// Writes its bytes of a cell's words, which must be 0. `table` is GUIDE_SKY or GUIDE_BOUNCE.
  void deal_slots(std::uint32_t table, std::span<std::uint32_t> words) const;

  std::array<float, optics::GUIDE_BINS> odds{};  ///< They sum to 1, if there is evidence.
  float saving = 0;    ///< The share of the rays' mean square that they would lose by following it.
  float evidence = 0;  ///< How many equally bright rays it is worth.
};

/// Sums up the light that rays found. A bin's odds go by the root of its mean square, which leaves the least variance
/// (Rath et al. 2020, "Variance-Aware Path Guiding").
class DirectionSums {
 public:
  /// `light` is over the ray's pdf.
  void add(const optics::GuideRay& ray, double light);
  DirectionTable table() const;

 private:
  std::array<double, optics::GUIDE_BINS> bins_{};
  double sum_ = 0, squares_ = 0, unguided_squares_ = 0;
};

}  // namespace rushlight::trace
