#include "flat/post/palette.hpp"

namespace rushlight::flat {
namespace {

/// Half a megabyte for each thread, which a core's own cache can hold.
constexpr int cache_bits = 16;

/// Distances between these follow the eye, which is keenest for green and least so for red.
vec3 weighted(vec3 color) {
  return color * vec3(1.4f, 2, 1.7f);
}

float length_squared(vec3 v) {
  return glm::dot(v, v);
}

}  // namespace

void PaletteMapper::use(const std::vector<Rgba>& palette) {
  if (palette == palette_) return;
  palette_ = palette;
  cache_.assign(std::size_t{1} << cache_bits, {});
}

// The nearest colour, and the one that mixes with it best (after Yliluoma's ordered dithering).
PaletteMapper::Mix PaletteMapper::find_mix(std::uint32_t color) const {
  /// A mix of two colours that are far apart reads as a pattern, not as a colour.
  constexpr float cost_of_contrast = 0.1f;
  const vec3 wanted = weighted({channel(color, 0), channel(color, 1), channel(color, 2)});
  const auto entry = [&](std::size_t index) {
    return weighted({palette_[index].r, palette_[index].g, palette_[index].b});
  };
  Mix mix{color};
  float least = std::numeric_limits<float>::infinity();
  for (std::size_t index = 0; index < palette_.size(); ++index) {
    const float error = length_squared(entry(index) - wanted);
    if (error < least) mix.nearest = mix.other = static_cast<std::uint8_t>(index);
    least = std::min(least, error);
  }
  const vec3 nearest = entry(mix.nearest), missing = wanted - nearest;
  for (std::size_t index = 0; index < palette_.size(); ++index) {
    const vec3 step = entry(index) - nearest;
    const float share = std::max(glm::dot(missing, step), 0.0f) / std::max(length_squared(step), 1.0f);
    const float error = length_squared(missing - step * share) + cost_of_contrast * length_squared(step * share);
    if (error >= least) continue;
    least = error;
    mix.other = static_cast<std::uint8_t>(index);
    mix.share_of_other = static_cast<std::uint8_t>(std::lround(share * 255));
  }
  return mix;
}

void PaletteMapper::map(std::span<std::uint32_t> pixels, Dither dither, ivec2 first) {
  const DitherMatrix& thresholds = DitherMatrix::of(dither);
  for (int x = first.x; std::uint32_t & pixel : pixels) {
    const std::uint32_t color = pixel & 0xffffff;
    constexpr std::uint32_t golden_ratio = 0x9e3779b1;  // Knuth's multiplicative hash.
    Mix& mix = cache_[color * golden_ratio >> (32 - cache_bits)];
    if (mix.color != color) mix = find_mix(color);
    const float threshold = *thresholds.from(x++, first.y);
    const bool takes_other = dither != Dither::none && static_cast<float>(mix.share_of_other) > threshold * 255;
    const Rgba chosen = palette_[takes_other ? mix.other : mix.nearest];
    if (channel(pixel, 3) != 0) pixel = pack(chosen.r, chosen.g, chosen.b, channel(pixel, 3));
  }
}

}  // namespace rushlight::flat
