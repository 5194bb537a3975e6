#pragma once

#include <gtest/gtest.h>

#include "core/error.hpp"
#include "core/math.hpp"
#include "core/random.hpp"

namespace rushlight {

inline testing::AssertionResult is_near(dvec3 got, dvec3 wanted, double tolerance = 1e-5) {
  if (glm::distance(got, wanted) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << fmt::format("got ({}, {}, {}), wanted ({}, {}, {})", got.x, got.y, got.z,
                                                    wanted.x, wanted.y, wanted.z);
}

inline dvec3 random_point(Random& random, float low, float high) {
  return {random.between(low, high), random.between(low, high), random.between(low, high)};
}

inline Rotation random_rotation(Random& random) {
  return Rotation::about(to_vec3(random_point(random, -1, 1)), random.between(-pi, pi));
}

}  // namespace rushlight
