#pragma once

#include <vector>

#include "flat/planes.hpp"

namespace rushlight::flat {

/// Floats in rows, with a vector's slack after each. It keeps its memory when resized.
class Field {
 public:
  /// The values are left over, and finite.
  void resize(ivec2 size) {
    size_ = size;
    stride_ = static_cast<std::size_t>(size.x) + max_lanes;
    values_.resize(stride_ * size.y);
  }
  /// Becomes `other` with its rows as columns.
  void transpose(const Field& other) {
    resize({other.size_.y, other.size_.x});
    for (int first = 0; first < size_.x; first += max_lanes) {
      for (int y = 0; y < size_.y; ++y) {
        for (int x = first; x < std::min(first + max_lanes, size_.x); ++x) (*this)[y][x] = other[x][y];
      }
    }
  }
  ivec2 size() const { return size_; }
  float* operator[](int y) { return values_.data() + y * stride_; }
  const float* operator[](int y) const { return values_.data() + y * stride_; }

 private:
  std::vector<float> values_;
  ivec2 size_{0};
  std::size_t stride_ = 0;
};

/// One channel of a grid that light crosses. A ray that enters a cell with `light` leaves it with
/// `clear * mix(reflected, light, kept) + emitted`, where `kept` falls with the length of its way through.
struct Medium {
  const Field &clear, &reflected, &emitted;
};

/// Carries the light of a quarter of all directions across the rows, downwards or upwards, and leaves in `result`
/// their share of each cell's mean. It fades by a factor of e over `fade_cells`.
void sweep(const Medium& medium, bool downwards, float fade_cells, Field& scratch, Field& result);

}  // namespace rushlight::flat
