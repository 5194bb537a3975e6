#include "gpu_scene/assets/texels.hpp"

#include <algorithm>
#include <array>

#include <tbb/parallel_for.h>

#include "optics/color.h"

namespace rushlight::gpu_scene {
namespace {

/// By alpha, then by sRGB value: their product in linear light, as sRGB.
const auto& premultiplied_values() {
  static const auto table = [] {
    std::vector<std::array<std::byte, 256>> products(256);
    for (int alpha = 0; alpha < 256; ++alpha) {
      for (int value = 0; value < 256; ++value) {
        const float light = srgb_to_linear(static_cast<float>(value) / 255) * static_cast<float>(alpha) / 255;
        products[alpha][value] = static_cast<std::byte>(std::lround(255 * linear_to_srgb(vec3(light)).x));
      }
    }
    return products;
  }();
  return table;
}

}  // namespace

bool gains_by_premultiplying(const Image& image) {
  const std::span texels(reinterpret_cast<const std::uint32_t*>(image.bytes().data()), image.bytes().size() / 4);
  const auto varies = [&](std::uint32_t mask) {
    return std::ranges::any_of(texels, [&](std::uint32_t texel) { return ((texel ^ texels[0]) & mask) != 0; });
  };
  return varies(0xff000000) && varies(0x00ffffff);
}

std::span<const std::byte> stored_texels(std::span<const std::byte> given, TextureRef image,
                                         std::vector<std::byte>& room) {
  constexpr std::size_t texels_worth_a_task = 1 << 16;
  if (!(image.bits & TEXTURE_PREMULTIPLIED)) return given;
  room.resize(given.size());
  const auto& products = premultiplied_values();
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, given.size() / 4, texels_worth_a_task), [&](const auto& some) {
    for (std::size_t at = 4 * some.begin(); at < 4 * some.end(); at += 4) {
      const auto& with_alpha = products[std::to_integer<int>(given[at + 3])];
      for (std::size_t channel = at; channel < at + 3; ++channel)
        room[channel] = with_alpha[std::to_integer<int>(given[channel])];
      room[at + 3] = given[at + 3];
    }
  });
  return room;
}

void append_texels(const Image& image, ivec2 first, int count, std::vector<std::byte>& bytes) {
  const std::span<const std::byte> run =
      image.bytes().subspan(4 * (static_cast<std::size_t>(first.y) * image.width() + first.x), std::size_t{4} * count);
  bytes.insert(bytes.end(), run.begin(), run.end());
}

}  // namespace rushlight::gpu_scene
