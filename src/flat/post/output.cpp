#include "flat/post/output.hpp"

#include <bit>
#include <cmath>
#include <cstring>

#include "flat/scene/texels.hpp"

namespace rushlight::flat {
namespace {

static_assert(std::endian::native == std::endian::little, "a packed pixel is copied as it lies in memory");

void widen(std::span<const std::uint32_t> row, int times, std::byte* output) {
  if (times == 1) {
    std::memcpy(output, row.data(), row.size_bytes());
    return;
  }
  for (const std::uint32_t pixel : row) {
    for (int copy = 0; copy < times; ++copy, output += sizeof pixel) std::memcpy(output, &pixel, sizeof pixel);
  }
}

void darken(std::span<std::uint32_t> row, float amount) {
  const auto kept = static_cast<std::uint32_t>(std::lround((1 - amount) * 255));
  for (std::uint32_t& pixel : row) {
    pixel = pack(times(channel(pixel, 0), kept), times(channel(pixel, 1), kept), times(channel(pixel, 2), kept),
                 channel(pixel, 3));
  }
}

}  // namespace

void write_row(std::span<std::uint32_t> row, int y, const Look& look, const Pixels& target) {
  if (target.bgra) {
    for (std::uint32_t& pixel : row) pixel = (pixel & 0xff00ff00) | (std::rotl(pixel, 16) & 0x00ff00ff);
  }
  std::byte* const first = static_cast<std::byte*>(target.data) + target.stride * y * look.upscale;
  const bool ends_in_scanline = look.scanlines > 0 && (look.upscale > 1 || y % 2 == 1);
  const int plain_rows = look.upscale - ends_in_scanline;
  if (plain_rows > 0) widen(row, look.upscale, first);
  for (int copy = 1; copy < plain_rows; ++copy) {
    std::memcpy(first + target.stride * copy, first, row.size_bytes() * look.upscale);
  }
  if (!ends_in_scanline) return;
  darken(row, look.scanlines);
  widen(row, look.upscale, first + target.stride * plain_rows);
}

}  // namespace rushlight::flat
