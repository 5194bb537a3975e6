// What a torch throws on a wall: a hot spot, the rings of its reflector, a dim spill, and the flaws of its lens.
#include <array>

#include "optics/color.h"
#include "optics/patterns.h"
#include "rushlight/light.hpp"

namespace rushlight {
namespace {

float bump(float x, float middle, float width) {
  return std::exp(-optics::square((x - middle) / width));
}

/// From -1 to 1, with no visible period.
float smudges(vec2 place) {
  constexpr float golden_angle = 2.4f;  // So that no two waves run one way.
  float sum = 0;
  for (int wave = 0; wave < 8; ++wave) {
    const auto count = static_cast<float>(wave);
    const vec2 way(std::cos(golden_angle * count), std::sin(golden_angle * count));
    sum += std::sin(glm::dot(way, place) * (7 + 4 * count) + 5 * count + 1.5f * std::sin(4 * place.y + count));
  }
  return sum / 8;
}

/// The numbers only draw a picture: a hot spot, the rings and facets of a reflector, and a dim spill to the rim.
float brightness(vec2 place) {
  const float turn = std::atan2(place.y, place.x);
  const float radius = glm::length(place) * (1 + 0.012f * std::sin(3 * turn + 1) + 0.006f * std::sin(7 * turn));
  const float hot_spot = 0.72f * std::exp(-std::pow(radius / 0.3f, 3.0f)) - 0.1f * bump(radius, 0, 0.07f);
  const float rings = 0.13f * bump(radius, 0.43f, 0.035f) - 0.05f * bump(radius, 0.54f, 0.05f) +
                      0.07f * bump(radius, 0.68f, 0.03f) + 0.1f * bump(radius, 0.87f, 0.025f);
  const float facets = 0.07f * std::sin(22 * turn + 2 * std::sin(5 * turn)) * bump(radius, 0.65f, 0.25f);
  const float spill = 0.25f - 0.1f * radius;
  return (hot_spot + rings + spill) * (1 + facets + 0.16f * smudges(place)) *
         (1 - glm::smoothstep(0.88f, 0.97f, radius));
}

}  // namespace

Texture lens_cookie() {
  constexpr int side = optics::PATTERN_SIDE;
  constexpr std::array spread{1.0f, 1.006f, 1.014f};  // The lens bends blue a little more than red.
  Texture cookie{Image({side, side}, 4, PixelType::uint8), Wrap::clamp, Wrap::clamp};
  std::uint8_t* next = cookie.image.values<std::uint8_t>().data();
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const vec2 place = (vec2(x, y) + 0.5f) * (2.0f / side) - 1.0f;
      for (const float bend : spread) {
        *next++ = static_cast<std::uint8_t>(
            std::lround(255 * optics::linear_to_srgb(optics::saturate(brightness(place * bend)))));
      }
      *next++ = 255;
    }
  }
  return cookie;
}

}  // namespace rushlight
