#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "flat/compose/draw_list.hpp"

namespace rushlight::flat {

/// One word for each pixel, in whole blocks, with a vector's slack after each row. It keeps its memory when resized.
class Plane {
 public:
  /// With `one_band`, every band shares the same rows.
  void resize(Size size, bool one_band = false) {
    // An odd number of cache lines, so that the rows of a block do not push each other out of the cache.
    stride_ = static_cast<std::size_t>((divide_up(size.width, block_side) + 1) | 1) * block_side;
    row_mask_ = one_band ? block_side - 1 : ~0;
    lines_.resize(stride_ * std::min(divide_up(size.height, block_side), one_band ? 1 : size.height));
  }
  bool empty() const { return lines_.empty(); }
  std::size_t stride() const { return stride_; }
  std::uint32_t* row(int y) { return reinterpret_cast<std::uint32_t*>(lines_.data()) + (y & row_mask_) * stride_; }
  const std::uint32_t* row(int y) const {
    return reinterpret_cast<const std::uint32_t*>(lines_.data()) + (y & row_mask_) * stride_;
  }
  /// 0 if the plane is empty.
  std::uint32_t at(int x, int y) const { return empty() ? 0 : row(y)[x]; }
  void clear_band(int band) {
    if (!empty()) std::fill_n(row(band * block_side), block_side * stride_, 0);
  }

 private:
  struct alignas(64) Line : std::array<std::uint32_t, block_side> {};

  std::vector<Line> lines_;
  std::size_t stride_ = 0;
  int row_mask_ = ~0;
};

/// The composed art. Lit and unlit art are kept apart, each premultiplied, and add up to the picture as drawn.
struct ArtPlanes {
  Size size;
  Plane color;
  Plane surface;   ///< A packed normal, under the index of a Receiver in the high half.
  Plane unlit;     ///< Empty if no unlit art is in view.
  Plane emission;  ///< Empty if no emission is in view.

  void resize(Size new_size, const DrawList& draws, bool one_band) {
    size = new_size;
    color.resize(size, one_band);
    surface.resize(size, one_band);
    unlit.resize(draws.has_unlit() ? size : Size{}, one_band);
    emission.resize(draws.has_emission() ? size : Size{}, one_band);
  }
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
