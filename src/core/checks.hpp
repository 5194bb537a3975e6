#pragma once

#include <cmath>
#include <string_view>

#include "rushlight/math.hpp"

// Checks of what callers give. Each throws Error with "field: must be ..., got ...". None lets NaN through.
namespace rushlight {

/// No length or light is larger, so that squares and products of them stay finite in floats.
inline constexpr double max_magnitude = 1e15;

[[noreturn]] void reject(std::string_view field, std::string_view rule, double value);
[[noreturn]] void reject_outside(std::string_view field, double value, double low, double high);

inline void check_between(std::string_view field, double value, double low, double high) {
  if (!(value >= low && value <= high)) reject_outside(field, value, low, high);
}

inline void check_finite(std::string_view field, double value) {
  check_between(field, value, -max_magnitude, max_magnitude);
}

inline void check_not_negative(std::string_view field, double value) {
  check_between(field, value, 0, max_magnitude);
}

/// Above 0; infinity passes.
inline void check_above_zero(std::string_view field, double value) {
  if (!(value > 0)) reject(field, "above 0", value);
}

/// Above 0 and finite.
inline void check_positive(std::string_view field, double value) {
  check_above_zero(field, value);
  check_finite(field, value);
}

inline void check_finite(std::string_view field, Vec2 value) {
  for (const float part : {value.x, value.y}) check_finite(field, part);
}

inline void check_finite(std::string_view field, Vec3 value) {
  for (const float part : {value.x, value.y, value.z}) check_finite(field, part);
}

inline void check_finite(std::string_view field, Vec4 value) {
  for (const float part : {value.x, value.y, value.z, value.w}) check_finite(field, part);
}

inline void check_finite(std::string_view field, Point value) {
  for (const double part : {value.x, value.y, value.z}) check_finite(field, part);
}

inline void check_color(std::string_view field, Color value, double high = max_magnitude) {
  for (const float part : {value.r, value.g, value.b}) check_between(field, part, 0, high);
}

void check_direction(std::string_view field, Vec3 value);
void check_rotation(std::string_view field, Rotation value);
void check_transform(const Transform& transform);

}  // namespace rushlight
