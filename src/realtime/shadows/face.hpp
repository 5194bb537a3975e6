#pragma once

#include "core/convex.hpp"
#include "gpu_scene/instances/instances.hpp"
#include "realtime/raster/raster_view.h"

namespace rushlight::realtime {

inline constexpr std::uint32_t all_casters = STATIC_CASTER | DYNAMIC_CASTER | TINT_CASTER;

/// A square of the atlas, whose side is a power of two.
struct Tile {
  ivec2 corner{0};
  int side = 0;
};

/// What one shadow map sees: a pyramid from a lamp, or a cascade's long box.
struct FaceShape {
  dvec3 origin{0};
  dmat3 axes{1.0};
  double half_width = 0;  ///< A pyramid's, at one metre.
  double near_plane = 0;
  double reach = 0;  ///< From the origin: a lamp's range, or a cascade's far plane.
  bool orthographic = false;
  std::uint32_t unseen_layers = 0;

  bool operator==(const FaceShape&) const = default;
};

/// One shadow map, and what it is out of date for.
class Face {
 public:
  const FaceShape& shape() const { return shape_; }
  void reshape(const FaceShape& shape);
  /// Makes it stale for that kind of caster, if the bounds reach into it.
  void notice(const CasterChange& change) {
    if (would_notice(change)) stale |= change.flags & all_casters;
  }
  bool would_notice(const CasterChange& change) const {
    return (change.flags & all_casters & ~stale) != 0 && may_touch(sides_, change.bounds);
  }
  /// Draws the casters with any flag of `casters` into a tile.
  RasterView raster_view(Tile target, std::uint32_t casters) const;

  Tile tile;            ///< Of side 0 if it has none.
  int wanted_side = 0;  ///< 0 while nothing in view needs it.
  std::uint32_t stale = all_casters;
  std::uint32_t redrawn = 0;  ///< In this frame: 1 for its static casters, plus 2 for its dynamic ones.

 private:
  FaceShape shape_;
  std::array<HalfSpace, 5> sides_;
};

}  // namespace rushlight::realtime
