#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "flat/compose/draw_list.hpp"

namespace rushlight::flat {

/// One word for each pixel, in whole blocks, with a vector's slack after each row. It keeps its memory when resized.
class Plane {
 public:
  void resize(Size size) {
    stride_ = static_cast<std::size_t>(divide_up(size.width, block_side)) * block_side + max_lanes;
    values_.resize(stride_ * divide_up(size.height, block_side) * block_side);
  }
  bool empty() const { return values_.empty(); }
  std::size_t stride() const { return stride_; }
  std::uint32_t* row(int y) { return values_.data() + y * stride_; }
  const std::uint32_t* row(int y) const { return values_.data() + y * stride_; }
  /// 0 if the plane is empty.
  std::uint32_t at(int x, int y) const { return empty() ? 0 : row(y)[x]; }
  void clear_band(int band) {
    if (!empty()) std::fill_n(row(band * block_side), block_side * stride_, 0);
  }

 private:
  std::vector<std::uint32_t> values_;
  std::size_t stride_ = 0;
};

/// The composed art. Lit and unlit art are kept apart, each premultiplied, and add up to the picture as drawn.
struct ArtPlanes {
  Size size;
  Plane color;
  Plane surface;   ///< A packed normal, under the index of a Receiver in the high half.
  Plane unlit;     ///< Empty if no unlit art is in view.
  Plane emission;  ///< Empty if no emission is in view.
};

inline constexpr int block_pixels = block_side * block_side;

/// One bit for each pixel of a block: a word for each row, with the leftmost pixel in the lowest bit.
struct alignas(64) BlockMask {
  std::array<std::uint32_t, block_side> rows{};

  bool has(int x, int y) const { return (rows[y] >> x & 1) != 0; }
};

/// One value for each pixel of a block, row by row.
struct alignas(64) BlockValues : std::array<float, block_pixels> {};
using BlockColors = std::array<BlockValues, 3>;

/// The linear light on a block, without the ambient.
struct BlockLight {
  BlockColors direct;
  BlockColors glow;
  /// Where these are false, the colours count as 0 whatever they hold.
  bool has_direct = false, has_glow = false;
};

}  // namespace rushlight::flat
