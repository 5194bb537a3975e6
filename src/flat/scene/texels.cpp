#include "flat/scene/texels.hpp"

#include <algorithm>
#include <cmath>

#include "optics/color.h"

namespace rushlight::flat {
namespace {

/// White stands this many pixels above black: enough to pick out mortar lines, too little to turn dither into gravel.
constexpr float relief_of_brightness = 2.5f;

/// A distance beyond any image.
constexpr float no_outline = 1e6f;

Rgba texel_at(std::span<const std::uint8_t> values, std::size_t index) {
  return {values[4 * index], values[4 * index + 1], values[4 * index + 2], values[4 * index + 3]};
}

/// Each texel's distance to the nearest clear one, by a two-pass chamfer (Borgefors 1986). Art that fills its whole
/// area is ground that continues in the next tile, and has no outline.
std::vector<float> distances_to_outline(const Texels& texels, Rect area) {
  std::vector<float> distances;
  for (int y = 0; y < area.height; ++y) {
    for (int x = 0; x < area.width; ++x)
      distances.push_back(texels.alpha(area.x + x, area.y + y) < half_opaque ? 0 : no_outline);
  }
  if (std::ranges::count(distances, 0.0f) == 0) return distances;
  const auto at = [&](int x, int y) {
    return x < 0 || y < 0 || x >= area.width || y >= area.height ? 0 : distances[y * area.width + x];
  };
  for (const int step : {1, -1}) {
    for (int y = step > 0 ? 0 : area.height - 1; y >= 0 && y < area.height; y += step) {
      for (int x = step > 0 ? 0 : area.width - 1; x >= 0 && x < area.width; x += step) {
        const float straight = std::min(at(x - step, y), at(x, y - step)) + 1;
        const float diagonal = std::min(at(x - 1, y - step), at(x + 1, y - step)) + std::sqrt(2.0f);
        distances[y * area.width + x] = std::min({at(x, y), straight, diagonal});
      }
    }
  }
  return distances;
}

}  // namespace

const std::array<float, 256>& linear_of_bytes() {
  static const auto table = [] {
    std::array<float, 256> values{};
    for (int byte = 0; byte < 255; ++byte) values[byte] = optics::srgb_to_linear(static_cast<float>(byte) / 255);
    values[255] = 1;
    return values;
  }();
  return table;
}

std::uint32_t pack_normal(float x, float y) {
  const auto byte = [](float part) {
    return static_cast<std::uint8_t>(static_cast<int>(std::clamp(part, -1.0f, 1.0f) * 127 + (part < 0 ? -0.5f : 0.5f)));
  };
  return pack(byte(x), byte(y), 0, 0);
}

std::uint32_t pack_normal(Rgba texel, NormalFormat format) {
  if (texel.a == 0 || (texel.r | texel.g | texel.b) == 0) return 0;
  // Editors write 127 or 128 for zero. Both are exactly flat.
  const auto centred = [](int value) { return static_cast<float>(value >= 128 ? value - 128 : value - 127); };
  const float x = centred(texel.r), y = centred(texel.g), z = std::max(centred(texel.b), 0.0f);
  const float length = std::max(std::sqrt(x * x + y * y + z * z), 1.0f);
  return pack_normal((format.red_left ? -x : x) / length, (format.green_down ? y : -y) / length);
}

Texels to_texels(const Sheet& sheet) {
  const std::size_t count = static_cast<std::size_t>(sheet.color.width()) * sheet.color.height();
  Texels texels{.size = sheet.color.size()};
  const auto convert = [&](const Image& image, std::vector<std::uint32_t>& plane, auto&& to_word) {
    if (image.width() == 0) return;
    plane.resize(count + max_lanes);
    const std::span<const std::uint8_t> values = image.values<std::uint8_t>();
    for (std::size_t index = 0; index < count; ++index) plane[index] = to_word(texel_at(values, index), index);
  };
  convert(sheet.color, texels.color, [](Rgba texel, std::size_t) { return premultiplied(texel); });
  convert(sheet.normal, texels.normal,
          [&](Rgba texel, std::size_t) { return pack_normal(texel, sheet.normal_format); });
  convert(sheet.emission, texels.emission, [&](Rgba texel, std::size_t index) {
    texel.a = times(texel.a, channel(texels.color[index], 3));
    return premultiplied(texel) & 0xffffff;
  });
  return texels;
}

void make_normals(Texels& texels, Rect area, float bevel) {
  texels.normal.resize(texels.color.size());
  const auto index_of = [&](int x, int y) {
    return static_cast<std::size_t>(area.y + y) * texels.size.width + area.x + x;
  };
  std::vector<float> heights = distances_to_outline(texels, area);
  const bool outlined = heights[0] < no_outline;
  for (int y = 0; y < area.height; ++y) {
    for (int x = 0; x < area.width; ++x) {
      float& height = heights[y * area.width + x];
      const float rim = 1 - std::min(height / bevel, 1.0f);
      const std::uint32_t color = texels.color[index_of(x, y)];
      // Luma, in eighths.
      const float brightness = static_cast<float>(2 * channel(color, 0) + 5 * channel(color, 1) + channel(color, 2));
      height = bevel * std::sqrt(1 - rim * rim) + relief_of_brightness * brightness / (8 * 255);
    }
  }
  const auto at = [&](int x, int y) {
    const int column = std::clamp(x, 0, area.width - 1), row = std::clamp(y, 0, area.height - 1);
    return outlined && (column != x || row != y) ? 0 : heights[row * area.width + column];
  };
  for (int y = 0; y < area.height; ++y) {
    for (int x = 0; x < area.width; ++x) {
      // Sobel's gradient.
      const auto across = [&](int row) { return at(x - 1, row) - at(x + 1, row); };
      const auto down = [&](int column) { return at(column, y - 1) - at(column, y + 1); };
      const float slope_x = (across(y - 1) + 2 * across(y) + across(y + 1)) / 8;
      const float slope_y = (down(x - 1) + 2 * down(x) + down(x + 1)) / 8;
      const float length = std::sqrt(slope_x * slope_x + slope_y * slope_y + 1);
      texels.normal[index_of(x, y)] = pack_normal(slope_x / length, slope_y / length);
    }
  }
}

}  // namespace rushlight::flat
