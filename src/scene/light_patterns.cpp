#include "scene/light_patterns.hpp"

#include <algorithm>
#include <array>

#include "optics/color.h"
#include "scene/scene_data.hpp"

namespace rushlight {
namespace {

constexpr int side = optics::PATTERN_SIDE;
// A flat slide cannot span a half space, and near that its middle would be a few texels.
constexpr float widest_slide = radians(80);

/// As RGB9E5 (EXT_texture_shared_exponent).
std::uint32_t pack(vec3 color) {
  int exponent = 0;
  std::frexp(std::max(optics::max_component(color) * (513.0f / 512), 0x1p-16f), &exponent);
  const uvec3 mantissas(color * std::ldexp(1.0f, 9 - exponent) + 0.5f);
  return mantissas.r | mantissas.g << 9 | mantissas.b << 18 | static_cast<std::uint32_t>(exponent + 15) << 27;
}

template <class Fetch>
vec3 bilinear(vec2 uv, ivec2 size, const Fetch& fetch) {
  const vec2 place = glm::clamp(uv * vec2(size) - 0.5f, vec2(0), vec2(size - 1));
  const ivec2 low(place);
  const ivec2 high = glm::min(low + 1, size - 1);
  const vec2 share = place - vec2(low);
  return glm::mix(glm::mix(fetch(low.x, low.y), fetch(high.x, low.y), share.x),
                  glm::mix(fetch(low.x, high.y), fetch(high.x, high.y), share.x), share.y);
}

/// The cookie's mean colour over one texel of the pattern.
vec3 cookie_at(const Texture& cookie, vec2 uv) {
  static const auto linear = [] {
    std::array<float, 256> table{};
    for (int code = 0; code < 256; ++code) table[code] = optics::srgb_to_linear(static_cast<float>(code) / 255);
    return table;
  }();
  const ivec2 size(cookie.image.width(), cookie.image.height());
  const std::uint8_t* bytes = cookie.image.values<std::uint8_t>().data();
  const auto fetch = [&](int x, int y) {
    const std::uint8_t* texel = bytes + 4 * (static_cast<std::size_t>(y) * size.x + x);
    return vec3(linear[texel[0]], linear[texel[1]], linear[texel[2]]) * (static_cast<float>(texel[3]) / 255);
  };
  const ivec2 taps = (size + side - 1) / side;
  vec3 sum(0);
  for (int tap = 0; tap < taps.x * taps.y; ++tap) {
    const ivec2 cell(tap % taps.x, tap / taps.x);
    const vec2 place = uv + ((vec2(cell) + 0.5f) / vec2(taps) - 0.5f) / float{side};
    const ivec2 nearest(place * vec2(size));
    sum += cookie.filter == Filter::nearest ? fetch(nearest.x, nearest.y) : bilinear(place, size, fetch);
  }
  return sum / static_cast<float>(taps.x * taps.y);
}

float candela_at(const LightProfile& profile, float polar_angle, float azimuth) {
  const std::vector<float>& polar = profile.polar_angles;
  if (polar_angle < polar.front() || polar_angle > polar.back()) return 0;
  const auto share = [](float value, float from, float to) { return to > from ? (value - from) / (to - from) : 0; };
  const std::size_t row = std::lower_bound(polar.begin() + 1, polar.end(), polar_angle) - polar.begin();
  const auto in_plane = [&](std::size_t plane) {
    const float* values = &profile.candela[plane * polar.size() + row - 1];
    return std::lerp(values[0], values[1], share(polar_angle, polar[row - 1], polar[row]));
  };

  const std::vector<float>& azimuths = profile.azimuths;
  while (azimuth < azimuths.front()) azimuth += 2 * pi;
  const std::size_t next = std::ranges::upper_bound(azimuths, azimuth) - azimuths.begin();
  const float end = next < azimuths.size() ? azimuths[next] : azimuths.front() + 2 * pi;
  return std::lerp(in_plane(next - 1), in_plane(next % azimuths.size()), share(azimuth, azimuths[next - 1], end));
}

/// A little past the last angle with light, so that the pattern spends its texels there and its rim is dark.
float edge_of(const LightProfile& profile) {
  const std::size_t rows = profile.polar_angles.size();
  std::size_t dark_from = 1;
  for (std::size_t index = 0; index < profile.candela.size(); ++index) {
    if (profile.candela[index] > 0) dark_from = std::max(dark_from, index % rows + 1);
  }
  constexpr float margin = 1.01f;     // Two or three of the pattern's texels.
  constexpr float narrowest = 1e-3f;  // In radians. The pattern's scale is its inverse.
  return std::clamp(margin * profile.polar_angles[std::min(dark_from, rows - 1)], narrowest, pi);
}

LightPattern bake(const Texture* cookie, const LightProfile* profile, float outer_angle) {
  LightPattern pattern{.edge_angle = cookie ? 0 : edge_of(*profile)};
  const float scale = pattern.scale(outer_angle);
  const float peak = profile ? std::max(profile->peak(), 1e-30f) : 1;
  pattern.texels.reserve(std::size_t{side} * side);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const vec2 uv = (vec2(x, y) + 0.5f) / float{side};
      vec3 color = cookie ? cookie_at(*cookie, uv) : vec3(1);
      if (profile) {
        const vec2 across = 2.0f * uv - 1.0f;
        const float radius = glm::length(across);
        const float polar_angle = cookie ? std::atan(radius / scale) : std::min(radius, 1.0f) * pattern.edge_angle;
        color *= candela_at(*profile, polar_angle, std::atan2(-across.y, across.x)) / peak;
      }
      pattern.texels.push_back(pack(color));
    }
  }
  return pattern;
}

}  // namespace

float LightProfile::peak() const {
  return candela.empty() ? 0 : std::ranges::max(candela);
}

vec3 LightPattern::at(vec2 uv) const {
  return bilinear(uv, ivec2(side), [&](int x, int y) { return optics::unpack_pattern_texel(texels[y * side + x]); });
}

float LightPattern::scale(float outer_angle) const {
  return edge_angle > 0 ? -1 / edge_angle : 1 / std::tan(std::clamp(outer_angle, 1e-6f, widest_slide));
}

std::shared_ptr<const LightPattern> LightPatterns::find(const SceneData& scene, const PatternSource& source) {
  const auto& [cookie, profile, outer_angle] = source;
  if (!cookie && !profile) return nullptr;
  const PatternSource::Key key = source.key();
  if (auto known = baked_[key].lock()) return known;
  std::erase_if(baked_, [](const auto& entry) { return entry.second.expired(); });
  auto pattern =
      std::make_shared<const LightPattern>(bake(cookie ? &scene.textures[cookie].texture : nullptr,
                                                profile ? &scene.profiles[profile].profile : nullptr, outer_angle));
  baked_[key] = pattern;
  return pattern;
}

bool LightPatterns::forget(TextureId cookie) {
  return std::erase_if(baked_, [&](const auto& entry) { return std::get<0>(entry.first) == cookie.generation; }) > 0;
}

}  // namespace rushlight
