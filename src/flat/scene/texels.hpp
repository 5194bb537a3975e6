#pragma once

#include <cstdint>
#include <vector>

#include "rushlight/flat/art.hpp"

namespace rushlight::flat {

/// The most lanes that a kernel uses. Rows end in this much slack, so that it can load whole vectors.
inline constexpr int max_lanes = 16;

/// A texel with at least this alpha is inside the outline of its art.
inline constexpr int half_opaque = 128;

/// Red in the low byte, alpha in the high one.
constexpr std::uint32_t pack(std::uint32_t r, std::uint32_t g, std::uint32_t b, std::uint32_t a) {
  return r | g << 8 | b << 16 | a << 24;
}

constexpr int channel(std::uint32_t packed, int index) {
  return static_cast<int>(packed >> (8 * index) & 255);
}

/// The product of two fractions of 255, rounded.
constexpr std::uint8_t times(std::uint32_t a, std::uint32_t b) {
  return static_cast<std::uint8_t>((a * b + 127) / 255);
}

constexpr Rgba times(Rgba a, Rgba b) {
  return {times(a.r, b.r), times(a.g, b.g), times(a.b, b.b), times(a.a, b.a)};
}

constexpr std::uint32_t premultiplied(Rgba color) {
  return pack(times(color.r, color.a), times(color.g, color.a), times(color.b, color.a), color.a);
}

/// The linear light of each sRGB byte.
const std::array<float, 256>& linear_of_bytes();

/// A unit normal's x (right) and y (down) as signed 127ths in the two low bytes, so that 0 is flat.
std::uint32_t pack_normal(float x, float y);
std::uint32_t pack_normal(Rgba texel, NormalFormat format);

inline float normal_part(std::uint32_t packed, int index) {
  return static_cast<float>(static_cast<std::int8_t>(channel(packed, index))) / 127;
}

/// Art as the renderer reads it.
struct Texels {
  Size size;
  std::vector<std::uint32_t> color;     ///< Premultiplied sRGB.
  std::vector<std::uint32_t> normal;    ///< Empty if flat.
  std::vector<std::uint32_t> emission;  ///< sRGB, premultiplied by the colour's alpha. Empty if none.

  int alpha(int x, int y) const { return channel(color[static_cast<std::size_t>(y) * size.width + x], 3); }
};

Texels to_texels(const Sheet& sheet);

/// Makes the normals of `area` from its outline and brightness.
void make_normals(Texels& texels, Rect area, float bevel);

}  // namespace rushlight::flat
