#pragma once

#include <span>

#include "rushlight/ids.hpp"
#include "rushlight/layers.hpp"
#include "rushlight/math.hpp"

namespace rushlight {

/// A set of pictures that face the eye, for smoke and sparks. Scene::set_billboards() says where they are.
/// They scatter the light that reaches them evenly in all directions. They cast no shadows, and light nothing.
struct Billboards {
  TextureId texture;  ///< Multiplies the colour, the emission and the opacity. With none, each is a soft round puff.
  bool additive = false;  ///< They add their light, and hide nothing.

  // For those that have none of their own.
  float size = 1;        ///< The side, in metres.
  Color color{1, 1, 1};  ///< The share of light that they scatter. Black ones cost no rays.
  float opacity = 1;
  Color emission;  ///< cd/m².

  /// They fade out within this many times their radius of a surface behind them, or of the eye. 0 is a hard edge.
  float softness = 1;
  int columns = 1, rows = 1;             ///< Of frames in the texture.
  std::uint32_t layers = default_layer;  ///< For cameras' masks. Every light sees them.
};

/// Each array but `positions` has a value for every billboard, or is empty.
struct BillboardArrays {
  std::span<const Point> positions;
  std::span<const float> sizes;
  std::span<const Color> colors;
  std::span<const float> opacities;
  std::span<const Color> emissions;
  std::span<const float> rotations;  ///< Radians, anticlockwise.
  /// Each is drawn longer by this, in the world, with its top along it: for a spark, its velocity times a moment.
  std::span<const Vec3> stretches;
  std::span<const std::uint32_t> frames;  ///< From the texture's top left, row by row. They wrap round.
};

}  // namespace rushlight
