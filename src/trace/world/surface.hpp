#pragma once

#include "trace/ray.hpp"
#include "trace/world/world.hpp"

namespace rushlight::trace {

/// What a ray found. Its normals are unit, and on the side that the ray came from.
struct Surface {
  /// A ray that cannot hit the surface where it starts, on whichever side `direction` is.
  Ray ray_towards(vec3 direction) const {
    const float side = glm::dot(direction, geometric_normal) < 0 ? -clearance : clearance;
    return {.origin = position + dvec3(geometric_normal * side), .direction = direction, .leaving = triangle};
  }

  dvec3 position;
  float clearance;     ///< How far rounding may have moved the traced surface from `position`.
  Primitive triangle;  ///< None on a sphere.
  vec2 barycentrics;
  bool front;
  bool curved;          ///< Whether vertex normals bend it away from its triangle.
  std::uint8_t layers;  ///< Its object's.
  vec3 geometric_normal;

  const PreparedMaterial* material;
  optics::Bsdf bsdf;  ///< With the shading normal and the direction to the eye.
  float alpha;        ///< Below 1 only if it is blended.
  vec3 emission;      ///< Towards the eye.
};

Surface surface_at(const World& world, const Ray& ray, const Hit& hit);

/// The share of rays that a point stops: 0 in a hole, and between 0 and 1 where it is blended.
float coverage_at(const World& world, const Ray& ray, const Hit& hit);

/// From a point of a flat triangle to the smooth surface that its normals describe, if that lies outside it. Shadow
/// rays that graze the triangle start there, or its neighbours' shadows would show as facets (Hanika 2021, "Hacking the
/// Shadow Terminator").
vec3 terminator_offset(const World& world, const Surface& surface);

/// A point of a triangle, with nothing of its material.
struct TrianglePoint {
  dvec3 position;
  dvec3 area_normal;  ///< Out of the front, and as long as the triangle's area.
  float clearance;    ///< As a Surface's.
};
/// `weights` are those of the second and third corners.
TrianglePoint point_on(const World& world, Primitive triangle, dvec2 weights);

/// In the world.
std::array<dvec3, 3> corners_of(const World& world, Primitive triangle);

}  // namespace rushlight::trace
