#pragma once

#include <algorithm>
#include <cstring>
#include <functional>

#include "core/random.hpp"
#include "rushlight/flat.hpp"

namespace rushlight::flat {

inline Image paint(Size size, const std::function<Rgba(int x, int y)>& color_at) {
  Image image(size, 4, PixelType::uint8);
  for (int at = 0; at < size.width * size.height; ++at) {
    const Rgba color = color_at(at % size.width, at / size.width);
    std::memcpy(&image.bytes()[at * sizeof color], &color, sizeof color);
  }
  return image;
}

inline Image paint(Size size, Rgba color) {
  return paint(size, [&](int, int) { return color; });
}

inline Image noise(Size size, Random& random) {
  const auto byte = [&] { return static_cast<std::uint8_t>(random.below(256)); };
  return paint(size, [&](int, int) { return Rgba{byte(), byte(), byte()}; });
}

/// A normal map that leans every way.
inline Image bumps(Size size, Random& random) {
  const auto lean = [&] { return static_cast<std::uint8_t>(50 + random.below(156)); };
  return paint(size, [&](int, int) { return Rgba{lean(), lean(), 220}; });
}

inline Rgba pixel(const Image& image, int x, int y) {
  const std::uint8_t* at = &image.values<std::uint8_t>()[std::size_t{4} * (y * image.width() + x)];
  return {at[0], at[1], at[2], at[3]};
}

inline float value(const Image& image, int x, int y, int channel = 0) {
  return image.values<float>()[std::size_t{4} * (y * image.width() + x) + channel];
}

/// Of two uint8 images; 256 if their sizes differ.
inline int largest_difference(const Image& a, const Image& b) {
  if (a.size() != b.size()) return 256;
  const std::uint8_t *first = a.values<std::uint8_t>().data(), *second = b.values<std::uint8_t>().data();
  int largest = 0;
  for (std::size_t at = 0, end = a.bytes().size(); at < end; ++at)
    largest = std::max(largest, std::abs(first[at] - second[at]));
  return largest;
}

inline Outline box(float left, float top, float right, float bottom) {
  return {{{left, top}, {right, top}, {right, bottom}, {left, bottom}}};
}

inline constexpr Rgba white{255, 255, 255};

/// A white floor of 64x64 pixels in the dark.
struct Room {
  Room() {
    scene.set(Look{.ambient = {}});
    for (int cell = 0; cell < 16; ++cell) scene.set_cell(floor, cell % 4, cell / 4, {tile});
  }

  TileId add_tile(const Sheet& sheet) { return scene.add(Tile{scene.add(sheet)}); }
  Image image(std::string_view buffer = "lightmap") { return renderer.image(scene, view, buffer); }
  float light(int x, int y, int channel = 0) { return value(image(), x, y, channel); }
  Rgba shown(int x, int y) { return pixel(image("picture"), x, y); }

  Scene scene;
  TileId tile = add_tile({paint({16, 16}, white)});
  LayerId floor = scene.add(Layer{});
  View view{.size = {64, 64}, .threads = 1};
  Renderer renderer;
};

}  // namespace rushlight::flat
