#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/math.hpp"

// Convex volumes: as planes, for quick tests that err towards touching, and as solids, for exact ones.
namespace rushlight {

/// The points with `dot(normal, point) <= offset`. The normal points out, and has any length.
struct HalfSpace {
  dvec3 normal{0};
  double offset = 0;
};

/// False only if the box lies wholly outside one of the half spaces.
inline bool may_touch(std::span<const HalfSpace> volume, const Aabb& box) {
  for (const auto& [normal, offset] : volume) {
    if (!(glm::dot(normal, box.center()) - glm::dot(glm::abs(normal), box.half_size()) <= offset)) return false;
  }
  return true;
}

/// Whether a box comes within `radius`, which may be infinite, of a point.
inline bool within_reach(dvec3 point, double radius, const Aabb& box) {
  const dvec3 gap = glm::max(glm::max(box.min - point, point - box.max), 0.0);
  return glm::dot(gap, gap) <= radius * radius;
}

using Pyramid = std::array<HalfSpace, 5>;

/// An endless square pyramid that opens along `axes[2]`, with its sides across `axes[0]` and `axes[1]`. `slope` is
/// the tangent of half its opening: 1 for a face of a cube map, and more for one with a border.
Pyramid pyramid(dvec3 apex, const dmat3& axes, double slope);

/// The faces of the convex hull of some points. None if they lie in one plane. It suits a few dozen points.
std::vector<HalfSpace> hull_faces(std::span<const dvec3> points);

/// A convex shape in its own space, and the map that places it.
struct Solid {
  enum class Kind {
    cube,    ///< From -1 to 1.
    sector,  ///< The part of the unit ball within `cosine` of +Z: at most half of it, or all of it for -1.
    cone,    ///< Its tip is at y = 1, and its base, of radius 1, at y = -1.
    hull,    ///< Round `points`.
  };

  Kind kind = Kind::cube;
  Affine placement;
  double cosine = -1;
  std::span<const dvec3> points;

  /// A box in the space that `placement` maps from.
  static Solid box(const Affine& placement, const Aabb& box);

  /// Its farthest point in a direction.
  dvec3 support(dvec3 direction) const;
  Aabb bounds() const;
};

/// Whether two solids share a point, up to rounding.
bool overlap(const Solid& a, const Solid& b);

}  // namespace rushlight
