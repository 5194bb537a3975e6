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

bool takes_blocks(const Look& look, const Pixels& target) {
  const bool aligned = (reinterpret_cast<std::uintptr_t>(target.data) | target.stride) % sizeof(std::uint32_t) == 0;
  return aligned && look.upscale == 1 && look.scanlines == 0 && look.palette.empty();
}

std::optional<BlockOutput> block_in(const Pixels& target, ivec2 corner) {
  const ivec2 end = corner + block_side;
  if (corner.x < 0 || corner.y < 0 || end.x > target.size.width || end.y > target.size.height) return std::nullopt;
  const std::size_t stride = target.stride / sizeof(std::uint32_t);
  return BlockOutput{static_cast<std::uint32_t*>(target.data) + stride * corner.y + corner.x, stride, target.bgra};
}

void write_part(const BlockOutput& block, ivec2 corner, const Pixels& target) {
  const ivec2 first = glm::max(-corner, 0),
              end = glm::min(ivec2(target.size.width, target.size.height) - corner, block_side);
  for (int y = first.y; y < end.y && first.x < end.x; ++y) {
    std::byte* const row = static_cast<std::byte*>(target.data) + target.stride * (corner.y + y);
    std::memcpy(row + sizeof *block.first * (corner.x + first.x), block.first + block.stride * y + first.x,
                sizeof *block.first * (end.x - first.x));
  }
}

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
