#include "core/convex.hpp"

#include <algorithm>
#include <optional>

namespace rushlight {
namespace {

dvec3 own_support(const Solid& solid, dvec3 direction) {
  dvec3 rim;
  switch (solid.kind) {
    case Solid::Kind::cube: return glm::sign(direction);
    case Solid::Kind::sector:
      if (const dvec3 unit = unit_or_zero(direction); solid.cosine < 0 || unit.z >= solid.cosine) return unit;
      rim = unit_or_zero({direction.x, direction.y, 0}) * std::sqrt(1 - solid.cosine * solid.cosine);
      rim.z = solid.cosine;
      return glm::dot(rim, direction) > 0 ? rim : dvec3(0);
    case Solid::Kind::cone:
      rim = unit_or_zero({direction.x, 0, direction.z}) - dvec3(0, 1, 0);
      return glm::dot(rim, direction) > direction.y ? rim : dvec3(0, 1, 0);
    default: return std::ranges::max(solid.points, {}, [&](dvec3 point) { return glm::dot(point, direction); });
  }
}

struct Simplex {
  std::array<dvec3, 4> corners{};
  int count = 0;

  /// The point nearest to the origin on the line, plane or space of the corners, if it lies between them.
  std::optional<dvec3> inner_nearest() const {
    const dvec3 a = corners[0], ab = corners[1] - a, ac = corners[2] - a, ad = corners[3] - a;
    if (count == 1) return a;
    const auto between = [](dvec3 weights) {
      return weights.x >= 0 && weights.y >= 0 && weights.z >= 0 && weights.x + weights.y + weights.z <= 1;
    };
    if (count == 2) {
      const double along = -glm::dot(a, ab) / glm::dot(ab, ab);
      return between({along, 0, 0}) ? std::optional(a + ab * along) : std::nullopt;
    }
    const dvec3 normal = glm::cross(ab, ac);
    const dvec3 weights = glm::inverse(dmat3(ab, ac, count == 3 ? normal : ad)) * -a;
    if (count == 4) return between(weights) ? std::optional(dvec3(0)) : std::nullopt;
    return between({weights.x, weights.y, 0}) ? std::optional(normal * -weights.z) : std::nullopt;
  }

  /// Adds a corner, keeps only those of the face that is nearest to the origin, and returns its nearest point.
  dvec3 grow(dvec3 corner) {
    const Simplex before = *this;
    *this = {{corner}, 1};
    dvec3 nearest = corner;
    for (int subset = 1; subset < 1 << before.count; ++subset) {
      Simplex face{{corner}, 1};
      for (int i = 0; i < before.count; ++i) {
        if (subset >> i & 1) face.corners[face.count++] = before.corners[i];
      }
      const std::optional<dvec3> point = face.inner_nearest();
      if (!point || glm::dot(*point, *point) >= glm::dot(nearest, nearest)) continue;
      nearest = *point;
      *this = face;
    }
    return nearest;
  }
};

/// The half space through three points that holds all the others, if there is one and they do not all lie on it.
std::optional<HalfSpace> face_through(dvec3 a, dvec3 b, dvec3 c, std::span<const dvec3> points, double tolerance) {
  const dvec3 normal = unit_or_zero(glm::cross(b - a, c - a));
  bool above = false, below = false;
  for (const dvec3 point : points) {
    const double height = glm::dot(normal, point - a);
    above = above || height > tolerance;
    below = below || height < -tolerance;
    if (above && below) break;
  }
  if (above == below) return std::nullopt;
  const dvec3 outward = above ? -normal : normal;
  return HalfSpace{outward, glm::dot(outward, a)};
}

}  // namespace

Pyramid pyramid(dvec3 apex, const dmat3& axes, double slope) {
  const auto side = [&](dvec3 normal) { return HalfSpace{normal, glm::dot(normal, apex)}; };
  const dvec3 back = -axes[2];
  // The plane through the apex adds nothing to the volume, but turns away wide boxes behind it.
  return {side(back), side(back * slope + axes[0]), side(back * slope - axes[0]), side(back * slope + axes[1]),
          side(back * slope - axes[1])};
}

std::vector<HalfSpace> hull_faces(std::span<const dvec3> points) {
  constexpr double rounding = 1e-9;
  Aabb bounds;
  for (const dvec3 point : points) bounds.grow(point);
  const double tolerance = rounding * glm::length(bounds.half_size());
  std::vector<HalfSpace> faces;
  for (std::size_t a = 0; a < points.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      for (std::size_t c = 0; c < b; ++c) {
        const std::optional<HalfSpace> face = face_through(points[a], points[b], points[c], points, tolerance);
        const auto same = [&](const HalfSpace& known) { return glm::distance(known.normal, face->normal) < rounding; };
        if (face && std::ranges::none_of(faces, same)) faces.push_back(*face);
      }
    }
  }
  return faces;
}

Solid Solid::box(const Affine& placement, const Aabb& box) {
  const dvec3 half = box.half_size();
  return {Kind::cube, placement * Affine{{half.x, 0, 0, 0, half.y, 0, 0, 0, half.z}, box.center()}};
}

dvec3 Solid::support(dvec3 direction) const {
  return placement * own_support(*this, direction * placement.linear);
}

Aabb Solid::bounds() const {
  Aabb box;
  for (int axis = 0; axis < 3; ++axis) {
    box.min[axis] = support(-dmat3(1)[axis])[axis];
    box.max[axis] = support(dmat3(1)[axis])[axis];
  }
  return box;
}

// Gilbert, Johnson and Keerthi 1988: close in on the point of a - b that is nearest to the origin.
bool overlap(const Solid& a, const Solid& b) {
  constexpr int most_steps = 64;  // Only solids that graze each other take more than a few.
  Simplex simplex;
  dvec3 nearest(1, 0, 0);
  for (int step = 0; step < most_steps && nearest != dvec3(0); ++step) {
    const dvec3 corner = a.support(-nearest) - b.support(nearest);
    if (glm::dot(corner, nearest) > 0) return false;
    nearest = simplex.grow(corner);
  }
  return true;
}

}  // namespace rushlight
