#pragma once

#include <optional>
#include <vector>

#include "core/convex.hpp"

namespace rushlight {

/// A Fog in world space. A point is in it if, taken to its own space, it lies within all `faces` and in its `round`.
struct WorldFog {
  enum class Round {
    none,
    ball,  ///< x² + y² + z² <= 1
    cone,  ///< x² + z² <= ((1 - y) / 2)²; two faces cut it at y = -1 and y = 1.
  };

  Affine to_own_space;
  std::vector<HalfSpace> faces;
  Round round = Round::none;
  Aabb bounds;
  float density = 0;  ///< Per metre. Zero while it is hidden or flat: skip it then.
  vec3 albedo{1};
  float anisotropy = 0;
  float softness = 0;
  /// If it is soft: `faces` as (normal, offset), scaled so that the centre lies 1 within each. See optics/soft_fog.h.
  std::vector<vec4> soft_faces;

  /// The t at which `origin + t * direction` enters and leaves it, within `limits`, which are finite.
  std::optional<dvec2> span(dvec3 origin, dvec3 direction, dvec2 limits) const;
};

}  // namespace rushlight
