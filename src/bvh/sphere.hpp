#pragma once

#include <cmath>
#include <optional>

#include "core/math.hpp"

namespace rushlight::bvh {

/// Where `origin + t * direction` enters and leaves the unit sphere. Working from the line's nearest point keeps
/// distant spheres exact (Haines et al. 2019, "Precision Improvements for Ray/Sphere Intersection").
inline std::optional<dvec2> cross_unit_sphere(dvec3 origin, dvec3 direction) {
  const double inverse_length_squared = 1 / glm::dot(direction, direction);
  const double nearest_t = -glm::dot(origin, direction) * inverse_length_squared;
  const dvec3 nearest = origin + nearest_t * direction;
  const double inside = 1 - glm::dot(nearest, nearest);
  if (!(inside >= 0)) return std::nullopt;
  const double half_chord = std::sqrt(inside * inverse_length_squared);
  return dvec2(nearest_t - half_chord, nearest_t + half_chord);
}

}  // namespace rushlight::bvh
