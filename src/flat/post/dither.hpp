#pragma once

#include <array>

#include "flat/scene/texels.hpp"
#include "rushlight/flat/look.hpp"

namespace rushlight::flat {

/// A pattern of values between 0 and 1, evenly spread, that tiles the world.
class DitherMatrix {
 public:
  static constexpr int side = 64;

  /// All 1/2 for Dither::none.
  static const DitherMatrix& of(Dither dither);

  /// That of a pixel, and after it those of a vector's width of pixels to its right.
  const float* from(int x, int y) const { return &values_[y & (side - 1)][x & (side - 1)]; }

 private:
  template <class Value>
  explicit DitherMatrix(const Value& value);

  std::array<std::array<float, side + max_lanes>, side> values_;
};

}  // namespace rushlight::flat
