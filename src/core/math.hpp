#pragma once

#include <limits>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "rushlight/math.hpp"

// The library's own geometry, on GLM, and the way to and from the public types.
namespace rushlight {

using glm::dmat3, glm::dvec2, glm::dvec3, glm::dvec4;
using glm::ivec2, glm::ivec3, glm::ivec4, glm::uvec2, glm::uvec3, glm::uvec4;
using glm::mat3, glm::vec2, glm::vec3, glm::vec4;

constexpr int divide_up(int value, int by) {
  return (value + by - 1) / by;
}

constexpr Size divide_up(Size size, int by) {
  return {divide_up(size.width, by), divide_up(size.height, by)};
}

inline dvec3 unit_or_zero(dvec3 direction) {
  const double length = glm::length(direction);
  return length > 0 ? direction / length : dvec3(0);
}

inline vec2 to_glm(Vec2 v) {
  return {v.x, v.y};
}
inline vec3 to_glm(Vec3 v) {
  return {v.x, v.y, v.z};
}
inline vec4 to_glm(Vec4 v) {
  return {v.x, v.y, v.z, v.w};
}
inline vec3 to_glm(Color c) {
  return {c.r, c.g, c.b};
}
inline dvec3 to_glm(Point p) {
  return {p.x, p.y, p.z};
}
inline Vec3 to_vec3(vec3 v) {
  return {v.x, v.y, v.z};
}
inline Point to_point(dvec3 p) {
  return {p.x, p.y, p.z};
}

/// The rotation's matrix, whatever the quaternion's length.
dmat3 to_matrix(Rotation rotation);
/// `axes` is orthonormal and right-handed.
Rotation to_rotation(const dmat3& axes);
/// Right, up and back for something that faces `forward`. Facing along `up`, its own up lies along Z.
dmat3 axes_facing(dvec3 forward, dvec3 up);

/// An axis-aligned box; empty until it grows.
struct Aabb {
  dvec3 min{std::numeric_limits<double>::infinity()};
  dvec3 max{-std::numeric_limits<double>::infinity()};

  bool empty() const { return min.x > max.x; }
  dvec3 center() const { return (min + max) * 0.5; }
  dvec3 half_size() const { return (max - min) * 0.5; }

  void grow(dvec3 point) {
    min = glm::min(min, point);
    max = glm::max(max, point);
  }
  void grow(const Aabb& other) {
    min = glm::min(min, other.min);
    max = glm::max(max, other.max);
  }
  bool operator==(const Aabb&) const = default;
};

/// A linear map, then a translation. A hierarchy of Transforms can shear, so this is what they add up to.
struct Affine {
  dmat3 linear{1.0};
  dvec3 translation{0.0};

  dvec3 operator*(dvec3 point) const { return linear * point + translation; }
  Affine operator*(const Affine& inner) const { return {linear * inner.linear, *this * inner.translation}; }
  Aabb operator*(const Aabb& box) const;
  bool operator==(const Affine&) const = default;
};

Affine to_affine(const Transform& transform);
Affine to_affine(const Matrix& matrix);
Matrix to_matrix(const Affine& affine);
Affine inverse(const Affine& affine);

}  // namespace rushlight
