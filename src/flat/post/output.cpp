#include "flat/post/output.hpp"

#include <bit>
#include <cmath>
#include <cstring>

#include "flat/scene/texels.hpp"

namespace rushlight::flat {
namespace {

static_assert(std::endian::native == std::endian::little, "a packed pixel is copied as it lies in memory");

/// Repeats each pixel, and writes `width` of the results from the one at `first` on.
void widen(std::span<const std::uint32_t> row, int times, int first, int width, std::byte* output) {
  const std::uint32_t* pixel = &row[first / times];
  if (times == 1) {
    std::memcpy(output, pixel, sizeof *pixel * width);
    return;
  }
  for (int x = 0, end = times - first % times; x < width; end += times, ++pixel) {
    const std::uint32_t value = *pixel;
    for (const int last = std::min(end, width); x < last; ++x)
      std::memcpy(output + sizeof value * x, &value, sizeof value);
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

void write_row(std::span<std::uint32_t> row, int y, const Look& look, ivec2 crop, const Pixels& target) {
  if (target.bgra) {
    for (std::uint32_t& pixel : row) pixel = (pixel & 0xff00ff00) | (std::rotl(pixel, 16) & 0x00ff00ff);
  }
  const auto output = [&](int line) { return static_cast<std::byte*>(target.data) + target.stride * line; };
  const auto [width, height] = target.size;
  const bool ends_in_scanline = look.scanlines > 0 && (look.upscale > 1 || y % 2 == 1);
  const int top = y * look.upscale - crop.y, plain_end = top + look.upscale - ends_in_scanline;
  const int first = std::max(top, 0), end = std::min(plain_end, height);
  if (first < end) widen(row, look.upscale, crop.x, width, output(first));
  for (int line = first + 1; line < end; ++line) std::memcpy(output(line), output(first), sizeof row[0] * width);
  if (!ends_in_scanline || plain_end < 0 || plain_end >= height) return;
  darken(row, look.scanlines);
  widen(row, look.upscale, crop.x, width, output(plain_end));
}

}  // namespace rushlight::flat
