// A singular value decomposition by one-sided Jacobi rotations (Hestenes 1958).
#include "core/decompose.hpp"

#include <algorithm>
#include <array>
#include <functional>

namespace rushlight {
namespace {

bool are_square(dvec3 a, dvec3 b, double cosine) {
  return std::abs(glm::dot(a, b)) <= cosine * glm::length(a) * glm::length(b);
}

/// Turns pairs of columns until all are square to each other, and returns the rotation that did it.
dmat3 square_columns(dmat3& columns) {
  constexpr int steps = 36;
  constexpr double rounding_cosine = 1e-14;  // Columns that are this near to square can come no nearer in doubles.
  dmat3 turned(1);
  for (int step = 0; step < steps; ++step) {
    const int i = step % 3, j = (step + 1) % 3;
    if (are_square(columns[i], columns[j], rounding_cosine)) continue;
    const double angle = std::atan(2 * glm::dot(columns[i], columns[j]) /
                                   (glm::dot(columns[i], columns[i]) - glm::dot(columns[j], columns[j]))) /
                         2;
    dmat3 turn(1);
    turn[i][i] = turn[j][j] = std::cos(angle);
    turn[i][j] = std::sin(angle);
    turn[j][i] = -turn[i][j];
    columns = columns * turn;
    turned = turned * turn;
  }
  return turned;
}

/// Right-handed unit axes along square columns. Those that have no length are made up.
dmat3 axes_along(const dmat3& columns) {
  std::array order{0, 1, 2};
  std::ranges::sort(order, std::greater{}, [&](int i) { return glm::length(columns[i]); });
  const auto [longest, middle, shortest] = order;
  dmat3 axes(1);
  if (glm::length(columns[longest]) == 0) return axes;
  const dvec3 up = glm::length(columns[middle]) > 0 ? columns[middle] : axes[middle];
  const dmat3 facing = axes_facing(-columns[longest], up);
  axes[longest] = facing[2];
  axes[middle] = facing[1];
  axes[shortest] = glm::cross(axes[(shortest + 1) % 3], axes[(shortest + 2) % 3]);
  return axes;
}

}  // namespace

Decomposed decompose(const Affine& affine) {
  constexpr double written_precision = 1e-5;  // Exporters print about six digits.
  Decomposed result;
  dmat3 columns = affine.linear;
  for (int i = 0; i < 3 && !result.inner; ++i) {
    if (are_square(columns[i], columns[(i + 1) % 3], written_precision)) continue;
    result.inner = to_rotation(glm::transpose(square_columns(columns)));
  }
  const dmat3 axes = axes_along(columns);
  const vec3 scale(glm::dot(columns[0], axes[0]), glm::dot(columns[1], axes[1]), glm::dot(columns[2], axes[2]));
  result.outer = {to_point(affine.translation), to_rotation(axes), to_vec3(scale)};
  return result;
}

}  // namespace rushlight
