#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "rushlight/ids.hpp"
#include "rushlight/math.hpp"

namespace rushlight::flat {

using LightId = Id<struct FlatLightTag>;
using OccluderId = Id<struct FlatOccluderTag>;

/// A light acts on the layers and occluders whose mask shares a bit with its own.
using Mask = std::uint32_t;
inline constexpr Mask every_mask = ~Mask{0};

/// No position or length is larger: past it, floats cannot tell neighbouring pixels apart.
inline constexpr float max_coordinate = 1 << 23;

enum class LightType { point, cone, directional };

/// Gives `color * intensity * (1 - s²)² / (1 + radial_falloff * s)` for `s = distance / radius < 1`, times its cone,
/// shadow and normal terms.
///
/// A directional light has no position and no falloff. Every pixel sees it as a lamp `radius` away and `height` up,
/// so no shadow of it is longer than `radius`.
struct Light {
  LightType type = LightType::point;
  Vec2 position;
  float radius = 128;
  Color color{1, 1, 1};
  float intensity = 1;
  float radial_falloff = 0;
  float height = 0;           ///< Above the plane.
  float normal_strength = 1;  ///< 0 ignores normals.
  float angle = 0;            ///< The way a cone or a directional light shines.
  float spread = pi / 3;      ///< A cone's full width, up to 2 pi.
  float cone_softness = 0;    ///< The share of the cone, from its edge inwards, over which it fades in.
  float softness = 0;         ///< The radius of the source. 0 gives hard shadows.
  float glow = 0;             ///< The share of its light that shows in the air, whatever lies below.
  bool cast_shadows = true;
  Mask mask = every_mask;
  /// From 0 to 1: the share by which its brightness wavers each way as time passes. Flames far apart are out of step.
  float flicker = 0;
  float flicker_speed = 8;  ///< About how often it wavers in a second.

  bool operator==(const Light&) const = default;
};

/// How something blocks light.
struct Blocking {
  Color transmission;  ///< The share of light that gets through. Black is opaque.
  /// Its shadow from a light that is higher than this ends where that light clears it.
  float height = std::numeric_limits<float>::infinity();
  Mask mask = every_mask;

  bool operator==(const Blocking&) const = default;
};

/// A polygon in either winding, or an open line that blocks from both sides.
struct Outline {
  std::vector<Vec2> points;
  bool closed = true;

  bool operator==(const Outline&) const = default;
};

/// Casts a shadow and is not drawn. A light inside it shines out.
struct Occluder {
  Outline outline;
  Vec2 position;  ///< Added to every point.
  Blocking blocking;
};

}  // namespace rushlight::flat
