#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <gtest/gtest.h>

#include "core/math.hpp"
#include "core/random.hpp"

// Pearson's chi-square test of a sampler against the pdf that it claims.
namespace rushlight {

using Draw = std::function<std::optional<vec3>(vec2)>;

/// Chi-square is within five standard deviations of its mean, over the cells that expect at least 10.
inline testing::AssertionResult counts_fit(std::span<const double> seen, std::span<const double> expected) {
  double chi_square = 0, cells = 0, rare_seen = 0, rare_expected = 0;
  for (std::size_t cell = 0; cell < seen.size(); ++cell) {
    if (expected[cell] < 10) {
      rare_seen += seen[cell];
      rare_expected += expected[cell];
    } else {
      chi_square += std::pow(seen[cell] - expected[cell], 2) / expected[cell];
      ++cells;
    }
  }
  chi_square += std::pow(rare_seen - rare_expected, 2) / std::max(rare_expected, 10.0);
  return testing::AssertionResult(cells > 4 && chi_square < cells + 5 * std::sqrt(2 * cells))
         << "chi-square is " << chi_square << " over " << cells << " cells";
}

/// The cells are equal parts of the sphere. A draw may be lost, if the pdf leaves room for that.
inline testing::AssertionResult samples_follow(const Draw& draw, const std::function<float(vec3)>& pdf) {
  constexpr int side = 12, fine = 24, draws = 12'000;
  std::vector<double> seen(std::size_t{side} * side), expected(seen.size());
  for (int row = 0; row < side * fine; ++row) {
    const float z = 2 * (static_cast<float>(row) + 0.5f) / (side * fine) - 1, level = std::sqrt(1 - z * z);
    for (int column = 0; column < side * fine; ++column) {
      const float angle = 2 * pi * (static_cast<float>(column) + 0.5f) / (side * fine) - pi;
      expected[row / fine * side + column / fine] +=
          pdf({level * std::cos(angle), level * std::sin(angle), z}) * draws * 4 * pi / (side * fine * side * fine);
    }
  }
  Random random(3);
  for (int index = 0; index < draws; ++index) {
    const std::optional<vec3> way = draw({random.between(0, 1), random.between(0, 1)});
    if (!way) continue;
    const ivec2 cell =
        glm::clamp(ivec2(vec2(std::atan2(way->y, way->x) / pi + 1, way->z + 1) * (side / 2.0f)), 0, side - 1);
    ++seen[cell.y * side + cell.x];
  }
  return counts_fit(seen, expected);
}

}  // namespace rushlight
