#include "renderer/visualize.hpp"

#include <algorithm>

#include "optics/color.h"
#include "view/develop.hpp"

namespace rushlight {
namespace {

/// The first three channels of a pixel; one channel is grey.
vec3 read(const Image& image, std::size_t pixel) {
  vec3 value(0);
  for (int channel = 0; channel < std::min(image.channels(), 3); ++channel) {
    const std::size_t index = pixel * image.channels() + channel;
    value[channel] = image.type() == PixelType::float32 ? image.values<float>()[index]
                                                        : static_cast<float>(image.values<std::uint32_t>()[index]);
  }
  return image.channels() == 1 ? vec3(value.x) : value;
}

Image made_opaque(const Image& light) {
  Image opaque(light.size(), 4, PixelType::float32);
  const std::span<float> values = opaque.values<float>();
  for (std::size_t index = 0; index < values.size(); ++index) {
    values[index] = index % 4 == 3 ? 1 : light.values<float>()[index / 4 * 3 + index % 4];
  }
  return opaque;
}

vec3 label_color(std::uint32_t label) {
  if (label == 0) return vec3(0);
  std::uint32_t bits = label * 0x9e3779b1u;
  bits = (bits ^ bits >> 15) * 0x85ebca77u;
  return 0.2f + 0.8f / 255 * vec3(bits >> 24, bits >> 16 & 255, bits >> 8 & 255);
}

// Black through purple and orange to pale yellow: it brightens all the way, so it reads in grey too.
vec3 heat_color(float share) {
  constexpr vec3 stops[] = {{0, 0, 0}, {0.3f, 0.07f, 0.48f}, {0.72f, 0.2f, 0.45f}, {0.98f, 0.55f, 0.2f}, {1, 1, 0.7f}};
  const int below = std::clamp(static_cast<int>(share * 4), 0, 3);
  return glm::mix(stops[below], stops[below + 1], share * 4 - static_cast<float>(below));
}

/// Optical flow's usual wheel of hues, with white for none. `flow` is no longer than 1.
vec3 flow_color(vec2 flow) {
  const float turns = std::atan2(flow.y, flow.x) / (2 * pi);
  const vec3 hue = glm::clamp(glm::abs(glm::fract(turns + vec3(0, 2, 1) / 3.0f) * 6.0f - 3.0f) - 1.0f, 0.0f, 1.0f);
  return glm::mix(vec3(1), hue, glm::length(flow));
}

}  // namespace

Image heat_picture(const Image& shares) {
  std::array<glm::vec<4, std::uint8_t>, 256> colors;
  for (int step = 0; step < 256; ++step)
    colors[step] = vec4(heat_color(static_cast<float>(step) / 255), 1) * 255.0f + 0.5f;
  Image picture(shares.size(), 4, PixelType::uint8);
  std::uint8_t* next = picture.values<std::uint8_t>().data();
  for (const float share : shares.values<float>())
    next = std::copy_n(&colors[static_cast<int>(share < 1 ? share * 255 : 255)].r, 4, next);
  return picture;
}

Image visualize(const Image& buffer, Look look) {
  if (look == Look::picture) return buffer;
  if (look == Look::light) {
    const Image& light = buffer.channels() == 4 ? buffer : made_opaque(buffer);
    return develop(light, meter(light), values_of(Settings()));
  }

  const std::size_t count = static_cast<std::size_t>(buffer.width()) * buffer.height();
  float least = std::numeric_limits<float>::max();
  float most = std::numeric_limits<float>::min();
  float longest = most;
  Aabb box;
  for (std::size_t pixel = 0; pixel < count; ++pixel) {
    const float value = read(buffer, pixel).x;
    if (value > 0) least = std::min(least, value);
    most = std::max(most, value);
    if (look == Look::flow) longest = std::max(longest, glm::length(read(buffer, pixel)));
    if (look == Look::position && read(buffer, pixel) != vec3(0)) box.grow(read(buffer, pixel));
  }
  const auto color_of = [&](std::size_t pixel) {
    const vec3 value = read(buffer, pixel);
    switch (look) {
      case Look::distance:
        return vec3(value.x > 0 ? 1 - 0.9f * std::log(value.x / least) / std::log(1.001f * most / least) : 0);
      case Look::direction: return value == vec3(0) ? value : value * 0.5f + 0.5f;
      case Look::label: return label_color(buffer.values<std::uint32_t>()[pixel]);
      case Look::position:
        return value == vec3(0) ? value
                                : vec3((dvec3(value) - box.min) /
                                       glm::max(box.max - box.min, 1e-3 * glm::length(box.half_size()) + 1e-30));
      case Look::flow: return flow_color(value / longest);
      case Look::heat: return heat_color(value.x / most);
      default: return optics::linear_to_srgb(value);
    }
  };

  Image picture(buffer.size(), 4, PixelType::uint8);
  auto next = picture.values<std::uint8_t>().begin();
  for (std::size_t pixel = 0; pixel < count; ++pixel) {
    const vec4 color = glm::clamp(vec4(color_of(pixel), 1), 0.0f, 1.0f);
    for (int channel = 0; channel < 4; ++channel)
      *next++ = static_cast<std::uint8_t>(std::lround(color[channel] * 255));
  }
  return picture;
}

}  // namespace rushlight
