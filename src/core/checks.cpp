#include "core/checks.hpp"

#include "core/error.hpp"

namespace rushlight {

void reject(std::string_view field, std::string_view rule, double value) {
  fail(ErrorCode::invalid_argument, "{}: must be {}, got {:g}", field, rule, value);
}

void reject_outside(std::string_view field, double value, double low, double high) {
  if (!std::isfinite(value)) reject(field, "finite", value);
  if (low == -max_magnitude || high == max_magnitude) {
    reject(field, value < low ? fmt::format("at least {:g}", low) : fmt::format("at most {:g}", high), value);
  }
  reject(field, fmt::format("from {:g} to {:g}", low, high), value);
}

void check_direction(std::string_view field, Vec3 value) {
  check_finite(field, value);
  if (value == Vec3{}) fail(ErrorCode::invalid_argument, "{}: must not be zero", field);
}

void check_rotation(std::string_view field, Rotation value) {
  check_finite(field, Vec4{value.x, value.y, value.z, value.w});
  if (value == Rotation{0, 0, 0, 0}) {
    fail(ErrorCode::invalid_argument, "{}: must not be zero; no rotation is 0, 0, 0, 1", field);
  }
}

void check_transform(const Transform& transform) {
  check_finite("position", transform.position);
  check_rotation("rotation", transform.rotation);
  check_finite("scale", transform.scale);
}

}  // namespace rushlight
