#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include <tbb/parallel_for.h>

#include "rushlight/image.hpp"

namespace rushlight::ktx2 {

/// Red in the lowest byte, and alpha in the highest.
using Texel = std::uint32_t;
/// 4x4 texels, in rows from the top.
using Block = std::array<Texel, 16>;

inline Size size_in_blocks(Size size) {
  return {(size.width + 3) / 4, (size.height + 3) / 4};
}

/// Puts together the blocks that `block_at(index)` gives, on every core. What hangs over an edge is dropped.
template <class BlockAt>
Image image_of_blocks(Size size, const BlockAt& block_at) {
  Image image(size, 4, PixelType::uint8);
  std::byte* const pixels = image.bytes().data();
  const std::size_t width = size.width, height = size.height, across = size_in_blocks(size).width;
  tbb::parallel_for(std::size_t{0}, height, std::size_t{4}, [&](std::size_t top) {
    const std::size_t rows = std::min<std::size_t>(4, height - top);
    for (std::size_t left = 0; left < width; left += 4) {
      const Block block = block_at(top / 4 * across + left / 4);
      for (std::size_t row = 0; row < rows; ++row) {
        std::byte* const place = pixels + ((top + row) * width + left) * sizeof(Texel);
        if (left + 4 <= width) {
          std::memcpy(place, &block[row * 4], 4 * sizeof(Texel));  // A constant size makes it one move.
        } else {
          std::memcpy(place, &block[row * 4], (width - left) * sizeof(Texel));
        }
      }
    }
  });
  return image;
}

}  // namespace rushlight::ktx2
