#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "rushlight/flat/art.hpp"
#include "rushlight/settings.hpp"

namespace rushlight::flat {

enum class Dither { none, ordered, blue_noise };
enum class Tonemap { neutral, agx, aces, none };

/// The light on all lit art.
struct Ambient : Color {
  constexpr Ambient() = default;
  constexpr Ambient(Color color) : Color(color) {}
  constexpr Ambient(float red, float green, float blue) : Color{red, green, blue} {}

  /// 1 until the scene has a light, and 0 from then on.
  static constexpr Ambient until_lit() {
    Ambient ambient(1, 1, 1);
    ambient.automatic = true;
    return ambient;
  }

  bool automatic = false;  ///< From until_lit(). It counts only while the colour is still 1.

  using Color::operator==;
  bool operator==(const Ambient&) const = default;
};

/// What applies to a whole scene. With these defaults and no lights, art comes out exactly as drawn.
struct Look {
  Ambient ambient = Ambient::until_lit();
  Rgba background{0, 0, 0, 0};  ///< Behind everything, and unlit.
  bool shadows = true;
  float wall_depth = 8;  ///< How far light reaches into an occluder, fading.
  float light_scale = 1;
  float emission_scale = 1;
  float bounce = 0;            ///< How much lit surfaces light their surroundings; 1 follows their albedo.
  float emission_glow = 0;     ///< How much emission lights its surroundings.
  float bounce_distance = 32;  ///< Both fade by a factor of e over this distance.
  float exposure = 0;          ///< In stops.
  Tonemap tonemap = Tonemap::none;

  // Post effects, on the art's own pixel grid.
  int bands = 0;                 ///< Steps of light between dark and 1. 0 is smooth.
  Dither dither = Dither::none;  ///< Between bands, and between the palette's colours.
  std::vector<Rgba> palette;     ///< Up to 256 colours that the picture keeps to.
  int upscale = 1;               ///< Output pixels along the side of one pixel of art.
  float scanlines = 0;           ///< From 0 to 1: darkens the last output row of each row of art.
  /// With `upscale`, Renderer::render() follows the view's position to a pixel of the output, not of the art.
  bool smooth_scroll = false;

  bool operator==(const Look&) const = default;
};

/// The fields of Look as text, for the command line and scene files.
RUSHLIGHT_API std::span<const SettingInfo> list_settings();

RUSHLIGHT_API std::string setting_of(const Look& look, std::string_view key);

/// Throws Error if the key is unknown or does not take the value.
RUSHLIGHT_API void apply_setting(Look& look, std::string_view key, std::string_view value);

}  // namespace rushlight::flat
