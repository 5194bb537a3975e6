#pragma once

#include <vector>

#include "flat/planes.hpp"

namespace rushlight::flat {

/// The pixels along a cell of a Field, and the cells along a block.
inline constexpr int cell_side = 4, block_cells = block_side / cell_side;

/// Floats in rows. It has a margin all round, for whole vectors and whole blocks. It keeps its memory when resized.
class Field {
 public:
  static constexpr int margin_rows = 2 * block_cells, margin_columns = 2 * max_lanes;

  /// The values are left over, and finite.
  void resize(ivec2 size) {
    size_ = size;
    // An odd number of cache lines, so that a column's values do not push each other out of the cache.
    stride_ = divide_up(size.x + 2 * margin_columns, max_lanes) | 1;
    lines_.resize(static_cast<std::size_t>(stride_) * (size.y + 2 * margin_rows));
  }
  /// The margin becomes 0.
  void fill(float value) {
    std::ranges::fill(lines_, Line{});
    for (int y = 0; y < size_.y; ++y) std::fill_n((*this)[y], size_.x, value);
  }
  /// Copies the outermost cells one step into the margin.
  void extend() {
    for (int y = 0; y < size_.y; ++y) {
      float* const row = (*this)[y];
      row[-1] = row[0];
      row[size_.x] = row[size_.x - 1];
    }
    std::copy_n((*this)[0] - 1, size_.x + 2, (*this)[-1] - 1);
    std::copy_n((*this)[size_.y - 1] - 1, size_.x + 2, (*this)[size_.y] - 1);
  }

  ivec2 size() const { return size_; }
  /// From one row to the next.
  std::ptrdiff_t stride() const { return stride_ * max_lanes; }
  float* operator[](int y) { return reinterpret_cast<float*>(&lines_[(y + margin_rows) * stride_ + 2]); }
  const float* operator[](int y) const {
    return reinterpret_cast<const float*>(&lines_[(y + margin_rows) * stride_ + 2]);
  }

 private:
  struct alignas(64) Line : std::array<float, max_lanes> {};

  std::vector<Line> lines_;
  ivec2 size_{0};
  std::ptrdiff_t stride_ = 0;
};

/// `result` becomes `field` with its rows as columns.
void transpose(const Field& field, Field& result);

}  // namespace rushlight::flat
