#include "core/math.hpp"

#include <glm/gtc/quaternion.hpp>

#include "core/checks.hpp"

namespace rushlight {
namespace {

glm::dquat to_quaternion(Rotation rotation) {
  return glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
}

Rotation from_quaternion(const glm::dquat& exact) {
  const glm::quat rounded(exact);
  return {rounded.x, rounded.y, rounded.z, rounded.w};
}

}  // namespace

Rotation Rotation::about(Vec3 axis, float angle) {
  check_direction("axis", axis);
  return from_quaternion(glm::angleAxis(static_cast<double>(angle), glm::normalize(dvec3(to_glm(axis)))));
}

Rotation Rotation::facing(Vec3 forward, Vec3 up) {
  check_direction("forward", forward);
  check_direction("up", up);
  return to_rotation(axes_facing(to_glm(forward), to_glm(up)));
}

Rotation operator*(Rotation second, Rotation first) {
  return from_quaternion(to_quaternion(second) * to_quaternion(first));
}

Vec3 operator*(Rotation rotation, Vec3 vector) {
  return to_vec3(to_quaternion(rotation) * dvec3(to_glm(vector)));
}

dmat3 to_matrix(Rotation rotation) {
  return glm::mat3_cast(to_quaternion(rotation));
}

Rotation to_rotation(const dmat3& axes) {
  return from_quaternion(glm::quat_cast(axes));
}

dmat3 axes_facing(dvec3 forward, dvec3 up) {
  constexpr double parallel = 1e-6;  // A sine; below it, rounding in floats would choose the roll.
  const dvec3 back = -glm::normalize(forward);
  dvec3 right = glm::cross(glm::normalize(up), back);
  if (!(glm::length(right) > parallel)) right = glm::cross(dvec3(0, 0, back.y >= 0 ? -1 : 1), back);
  if (!(glm::length(right) > parallel)) right = glm::cross(dvec3(0, 1, 0), back);
  right = glm::normalize(right);
  return {right, glm::cross(back, right), back};
}

Aabb Affine::operator*(const Aabb& box) const {
  if (box.empty()) return box;
  const dvec3 center = *this * box.center();
  const dvec3 reach = dmat3(glm::abs(linear[0]), glm::abs(linear[1]), glm::abs(linear[2])) * box.half_size();
  return {center - reach, center + reach};
}

Affine to_affine(const Transform& transform) {
  dmat3 linear = to_matrix(transform.rotation);
  linear[0] *= transform.scale.x;
  linear[1] *= transform.scale.y;
  linear[2] *= transform.scale.z;
  return {linear, to_glm(transform.position)};
}

Affine to_affine(const Matrix& m) {
  return {{m[0], m[1], m[2], m[4], m[5], m[6], m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

Matrix to_matrix(const Affine& affine) {
  const auto& [x, y, z] = std::array{affine.linear[0], affine.linear[1], affine.linear[2]};
  const dvec3 t = affine.translation;
  return {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, t.x, t.y, t.z, 1};
}

Affine inverse(const Affine& affine) {
  const dmat3 linear = glm::inverse(affine.linear);
  return {linear, -(linear * affine.translation)};
}

}  // namespace rushlight
