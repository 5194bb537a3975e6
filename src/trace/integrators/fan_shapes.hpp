#pragma once

#include "trace/ray.hpp"

// Spreading a fan of shadow rays over a light, a vector of rays at a time.
namespace rushlight::trace {

struct FanPattern {
  int count;   ///< Up to Fan::size.
  vec2 shift;  ///< As for lattice_point().
};

/// What a fan covers, relative to its origin.
struct FanShape {
  enum class Kind {
    rectangle,  ///< `axes` are its half sides and its centre.
    sphere,     ///< `axes` are a basis about the way to it.
    sky,        ///< By the cosine. `axes` are a basis about the normal.
  };

  Kind kind;
  mat3 axes;
  vec3 normal;                     ///< Rays are weighted by the light that they bring to this.
  vec3 horizon;                    ///< A ray that would go below this plane is mirrored in it.
  float distance = 0, radius = 0;  ///< Of a sphere.
};

/// Sets all but the fan's origin.
void spread_fan(const FanShape& shape, FanPattern pattern, Fan& fan);

}  // namespace rushlight::trace
