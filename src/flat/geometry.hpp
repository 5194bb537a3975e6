#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/math.hpp"
#include "rushlight/flat/art.hpp"

namespace rushlight::flat {

/// Above 0 if `b` is clockwise of `a` on the screen.
inline float cross(vec2 a, vec2 b) {
  return a.x * b.y - a.y * b.x;
}

/// Safe for a vector of no length, which a division by the result leaves as it is.
inline float nonzero_length(vec2 vector) {
  return std::max(glm::length(vector), 1e-15f);
}

/// Rounds down, and keeps what is far off the screen within the range of an int.
inline int floor_to_int(float value) {
  // Not std::floor, for which the oldest x86-64 has no instruction.
  const float bounded = std::min(std::max(value, -1e9f), 1e9f);
  const int whole = static_cast<int>(bounded);
  return whole - (bounded < static_cast<float>(whole) ? 1 : 0);
}

/// The first pixel whose centre is at or past `edge`.
inline int first_pixel_from(float edge) {
  return -floor_to_int(0.5f - edge);
}

/// An axis-aligned box; empty until it grows.
struct Box {
  vec2 min{std::numeric_limits<float>::infinity()};
  vec2 max{-std::numeric_limits<float>::infinity()};

  bool empty() const { return min.x > max.x || min.y > max.y; }
  void grow(vec2 point) {
    min = {std::min(min.x, point.x), std::min(min.y, point.y)};
    max = {std::max(max.x, point.x), std::max(max.y, point.y)};
  }
  Box widened(float margin) const { return {min - margin, max + margin}; }
  Box within(const Box& other) const {
    return {{std::max(min.x, other.min.x), std::max(min.y, other.min.y)},
            {std::min(max.x, other.max.x), std::min(max.y, other.max.y)}};
  }
  bool touches(const Box& other) const {
    // One branch that is hard to predict costs less than four.
    return std::max(std::max(min.x - other.max.x, other.min.x - max.x),
                    std::max(min.y - other.max.y, other.min.y - max.y)) <= 0;
  }
};

/// A directed side of an occluder. The inside lies clockwise of it: `cross(to - from, inside - from) > 0`.
struct Segment {
  vec2 from, to;
};

/// From a tile's texels to the view. Art is only drawn with axes at right angles.
struct Placement {
  vec2 x_axis{1, 0}, y_axis{0, 1}, origin{0, 0};

  vec2 operator*(vec2 point) const { return origin + x_axis * point.x + y_axis * point.y; }
  bool mirrors() const { return cross(x_axis, y_axis) < 0; }
  Box bounds(const Box& box) const {
    Box placed;
    for (const vec2 corner : {box.min, box.max, vec2(box.min.x, box.max.y), vec2(box.max.x, box.min.y)}) {
      placed.grow(*this * corner);
    }
    return placed;
  }
  bool operator==(const Placement&) const = default;
};

}  // namespace rushlight::flat
