#include "formats/phong/opacity.hpp"

#include <algorithm>
#include <cmath>

#include "core/math.hpp"

namespace rushlight::phong {
namespace {

/// Two neighbouring texels of a row or a column, and the share of the second.
struct Taps {
  std::size_t first = 0, second = 0;
  float share = 0;
};

Taps taps_at(double coordinate, int side, Wrap wrap) {
  const double position = coordinate * side - 0.5, first = std::floor(position);
  const auto wrapped = [&](double texel) {
    if (wrap != Wrap::clamp) texel = glm::mod(texel, wrap == Wrap::mirror ? 2.0 * side : side);
    if (wrap == Wrap::mirror) texel = std::min(texel, 2.0 * side - 1 - texel);
    return static_cast<std::size_t>(std::clamp(texel, 0.0, side - 1.0));
  };
  return {wrapped(first), wrapped(first + 1), static_cast<float>(position - first)};
}

/// What it shows over the UVs from 0 to 1, filtered bilinearly.
Image resampled(LaidImage from, Size size) {
  const Layout& layout = from.layout;
  if (from.image.size() == size && layout == Layout{.wrap_u = layout.wrap_u, .wrap_v = layout.wrap_v}) {
    return std::move(from.image);
  }
  std::vector<Taps> columns(size.width);
  for (int x = 0; x < size.width; ++x) {
    columns[x] = taps_at((x + 0.5) / size.width * layout.scale_u + layout.offset_u, from.image.width(), layout.wrap_u);
  }
  const auto source = from.image.values<std::uint8_t>();
  Image image(size, 4, PixelType::uint8);
  auto out = image.values<std::uint8_t>().begin();
  for (int y = 0; y < size.height; ++y) {
    const double v = (1 - (y + 0.5) / size.height) * layout.scale_v + layout.offset_v;
    const Taps rows = taps_at(1 - v, from.image.height(), layout.wrap_v);
    for (const Taps& column : columns) {
      for (int channel = 0; channel < 4; ++channel) {
        const auto along = [&](std::size_t row) {
          const std::uint8_t* texels = &source[row * from.image.width() * 4 + channel];
          return glm::mix<float>(texels[column.first * 4], texels[column.second * 4], column.share);
        };
        *out++ = static_cast<std::uint8_t>(std::lround(glm::mix(along(rows.first), along(rows.second), rows.share)));
      }
    }
  }
  return image;
}

/// Along one axis. Repeats add texels only up to a point.
int texels_for(int side, float scale) {
  constexpr double most_for_repeats = 4096;
  const double wanted = std::ceil(side * std::abs(static_cast<double>(scale)));
  return static_cast<int>(std::clamp<double>(wanted, 1, std::max<double>(side, most_for_repeats)));
}

}  // namespace

std::uint8_t channel_of(const std::uint8_t* texel, Channel channel) {
  if (channel != Channel::luminance) return texel[static_cast<int>(channel)];
  return static_cast<std::uint8_t>((54 * texel[0] + 183 * texel[1] + 19 * texel[2]) >> 8);  // Rec. 709
}

bool has_alpha(const Image& image) {
  const auto texels = image.values<std::uint8_t>();
  for (std::size_t at = 3; at < texels.size(); at += 4) {
    if (texels[at] < 255) return true;
  }
  return false;
}

void make_opaque(Image& image) {
  const auto texels = image.values<std::uint8_t>();
  for (std::size_t at = 3; at < texels.size(); at += 4) texels[at] = 255;
}

AlphaMode alpha_mode_for(const Image& image) {
  // The margins are for JPEG's noise. The soft edges of a cut-out are a smaller share of what shows than this.
  constexpr int nearly_clear = 16, nearly_solid = 240;
  constexpr double most_soft_share = 0.25;
  const auto texels = image.values<std::uint8_t>();
  double shown = 0, soft = 0;
  for (std::size_t at = 3; at < texels.size(); at += 4) {
    shown += texels[at] >= nearly_clear;
    soft += texels[at] >= nearly_clear && texels[at] < nearly_solid;
  }
  if (shown == 0 || !has_alpha(image)) return AlphaMode::opaque;
  return soft > shown * most_soft_share ? AlphaMode::blend : AlphaMode::mask;
}

LaidImage with_opacity(LaidImage colors, LaidImage opacity, Channel channel) {
  if (colors.image.channels() == 0) {
    colors = {Image(opacity.image.size(), 4, PixelType::uint8), opacity.layout};
    std::ranges::fill(colors.image.values<std::uint8_t>(), 255);
  }
  Layout layout{.uv_set = colors.layout.uv_set, .wrap_u = opacity.layout.wrap_u, .wrap_v = opacity.layout.wrap_v};
  if (colors.layout == opacity.layout) {
    layout = colors.layout;
    colors.layout = opacity.layout = {.wrap_u = layout.wrap_u, .wrap_v = layout.wrap_v};
  }
  Size size;
  for (const LaidImage* each : {&colors, &opacity}) {
    size = {std::max(size.width, texels_for(each->image.width(), each->layout.scale_u)),
            std::max(size.height, texels_for(each->image.height(), each->layout.scale_v))};
  }
  Image image = resampled(std::move(colors), size);
  const Image alphas = resampled(std::move(opacity), size);
  const auto from = alphas.values<std::uint8_t>();
  const auto into = image.values<std::uint8_t>();
  for (std::size_t at = 0; at < into.size(); at += 4) into[at + 3] = channel_of(&from[at], channel);
  return {std::move(image), layout};
}

bool combine_everywhere(const Layout& colors, const Layout& opacity) {
  const auto tiles = [](const Layout& layout) {
    return layout.wrap_u == Wrap::repeat && layout.wrap_v == Wrap::repeat &&
           layout.scale_u == std::round(layout.scale_u) && layout.scale_v == std::round(layout.scale_v);
  };
  return colors == opacity || (tiles(colors) && tiles(opacity));
}

}  // namespace rushlight::phong
