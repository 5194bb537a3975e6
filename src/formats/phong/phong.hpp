#pragma once

#include <optional>
#include <string>

#include "rushlight/material.hpp"

// Materials as MTL, PLY, FBX and Collada describe them.
namespace rushlight::phong {

/// A channel above this was meant as white: 254 of 255 is, in linear light.
inline constexpr float nearly_white = 0.99f;

/// How an image lies on a surface. The coordinates are scaled, then offset, and (0, 0) is the bottom left.
struct Layout {
  int uv_set = 0;
  float scale_u = 1, scale_v = 1, offset_u = 0, offset_v = 0;
  Wrap wrap_u = Wrap::repeat, wrap_v = Wrap::repeat;

  auto operator<=>(const Layout&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

enum class Channel { red, green, blue, alpha, luminance };

struct Map {
  std::string name;  ///< Of the image. Empty if there is no such map.
  Layout layout;
  std::optional<Channel> channel;  ///< Of a map of one number. By default luminance, or for opacity any alpha.
  float strength = 1;              ///< Of a normal map.
};

/// Its values may be out of range, but for a Map's.
struct Description {
  std::string name;
  Color diffuse = Material().base_color;
  bool has_diffuse = false;  ///< Whether the file gave that colour.
  Color emission;
  float opacity = 1;
  std::optional<float> exponent;
  std::optional<float> roughness;  ///< Some exporters add physical values.
  float metallic = 0;

  Map diffuse_map, opacity_map, emission_map;
  Map normal_map;                        ///< It is skipped if it turns out to hold heights.
  bool diffuse_alpha_is_opacity = true;  ///< Where there is no opacity map.
  Map roughness_map, metalness_map;
  bool roughness_map_is_gloss = false;  ///< Then white is smooth.
};

}  // namespace rushlight::phong
