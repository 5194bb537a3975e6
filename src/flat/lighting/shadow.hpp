#pragma once

#include <array>
#include <span>

#include "flat/lighting/lamp.hpp"
#include "flat/occluders/edges.hpp"

// Where an edge shadows a lamp. The light pass fills these regions row by row, and so visits few pixels one by one.
namespace rushlight::flat {

/// The pixels on one side of a line that is not level.
struct HalfPlane {
  vec2 point;
  float slope;     ///< How far the line moves in x for each step in y.
  bool rightward;  ///< Whether the inside lies to its right.
};

/// A convex region.
class Region {
 public:
  /// Keeps what lies clockwise of a ray. Two regions that a line divides get the very same line, so they leave no gap.
  void keep_clockwise_of(vec2 point, vec2 direction) {
    const float least_rise = std::abs(direction.x) * 1e-9f + 1e-30f;
    const float rise = std::abs(direction.y) < least_rise ? std::copysign(least_rise, direction.x) : direction.y;
    planes_[count_++] = {point, direction.x / rise, rise < 0};
  }
  void clear() { count_ = 0; }
  std::span<const HalfPlane> planes() const { return {planes_.data(), count_}; }

  /// False only if it misses the box.
  bool may_touch(const Box& box) const {
    bool touches = true;
    for (const HalfPlane& plane : planes()) {
      const float top = (box.min.y - plane.point.y) * plane.slope, bottom = (box.max.y - plane.point.y) * plane.slope;
      const float room_right = box.max.x - plane.point.x - std::min(top, bottom);
      const float room_left = plane.point.x + std::max(top, bottom) - box.min.x;
      touches &= (plane.rightward ? room_right : room_left) >= 0;
    }
    return touches;
  }

 private:
  std::array<HalfPlane, 4> planes_;
  std::size_t count_ = 0;
};

/// How much of a lamp an edge hides.
enum class Cover {
  whole,   ///< All of it, throughout the shadow.
  umbra,   ///< All of it within the umbra, and some in the rest of the shadow.
  partial  ///< Some of it.
};

/// An edge that can shadow a lamp. Rays from the lamp cross it towards its clockwise side.
struct Shadow {
  vec2 from, to;
  /// The share of the way from a pixel to the lamp within which the edge is high enough to block; 1 for all of it.
  float reach;
  Cover cover;
  const Caster* caster;
  Region region;  ///< Holds every pixel that it shadows.
  /// The pixels of walls may get some light through the edge from `fade_first` up to `fade_end`, and nowhere else.
  ivec2 fade_first, fade_end;
};

/// False if no ray from the lamp is stopped at this edge.
bool faces(const Lamp& lamp, const Edge& edge, const Caster& caster);

/// Returns a box round the part of its region that lies within `range` of the lamp's shadow origin.
Box cast_shadow(const Lamp& lamp, const Edge& edge, const Caster& caster, float range, float wall_depth,
                Shadow& shadow);

/// Where a shadow with Cover::umbra hides the whole source.
Region umbra_of(const Lamp& lamp, const Shadow& shadow);

}  // namespace rushlight::flat
