#include "trace/denoise/regression.hpp"

#include <glm/mat4x4.hpp>

namespace rushlight::trace {
namespace {

/// The fit is made once for each square of this many pixels a side, over those within some 8 squares of it.
constexpr int cell_side = 4, last_cell_step = 8;
/// About how many cells that blur takes the mean of.
constexpr double cells_in_window = 384;
/// The inverse of each slope's expected square: by the normal's three components, and by the inverse albedo.
constexpr dvec4 prior_precision(1.5, 1.5, 1.5, 3);
/// The model is no better than this relative variance, however clean the light is.
constexpr float model_variance = 0.01f;

/// The lower triangle of the normal equations' matrix, and then their right-hand side.
constexpr int matrix_terms = 10, all_terms = matrix_terms + 4;

}  // namespace

void regress_on_guides(std::span<const Plane* const> noisy, const Plane& variance, std::span<Plane> filtered) {
  const Size size = variance.size(), cells = divide_up(size, cell_side);
  const auto taken = [&](int channel, int place) { return (*noisy[channel])[place] - filtered[channel][place]; };
  const auto features_of = [&](int color, int place) {
    const int albedo = inverse_albedo_channels + color;
    return std::max(filtered[color][place], 0.0f) *
           vec4(taken(normal_channels, place), taken(normal_channels + 1, place), taken(normal_channels + 2, place),
                taken(albedo, place) / filtered[albedo][place]);
  };
  const auto for_each_cell = [&](const auto& work) { tbb::parallel_for(0, cells.width * cells.height, work); };
  const auto for_each_in_cell = [&](int cell, const auto& visit) {
    const int left = cell % cells.width * cell_side, top = cell / cells.width * cell_side;
    for (int y = top; y < std::min(top + cell_side, size.height); ++y) {
      for (int x = left; x < std::min(left + cell_side, size.width); ++x) visit(y * size.width + x);
    }
  };

  // Blurred, since weights that followed each pixel's own noise would favour the dark ones.
  Plane noise = variance.copy();
  noise.blur(1, 4);
  std::array<Plane, all_terms> terms;
  std::ranges::generate(terms, [&] { return Plane(cells); });
  const PlaneVectors light(&filtered[light_channels]);
  for_each_cell([&](int cell) {
    glm::mat4 matrix(0);
    vec4 right(0);
    for_each_in_cell(cell, [&](int place) {
      const float weight = 1 / (noise[place] + model_variance * length_squared(light[place]) + 1e-12f);
      for (int color = 0; color < 3; ++color) {
        const vec4 features = features_of(color, place);
        matrix += glm::outerProduct(features * weight, features);
        right += features * weight * taken(color, place);
      }
    });
    for (int row = 0, term = 0; row < 4; ++row) {
      for (int column = 0; column <= row; ++column) terms[term++][cell] = matrix[column][row];
      terms[matrix_terms + row][cell] = right[row];
    }
  });
  for (Plane& term : terms) term.blur(1, last_cell_step);

  for_each_cell([&](int cell) {
    glm::dmat4 matrix(0);
    dvec4 right(0);
    for (int row = 0, term = 0; row < 4; ++row) {
      for (int column = 0; column <= row; ++column) matrix[column][row] = matrix[row][column] = terms[term++][cell];
      // The sums are floats, whose rounding must not make the matrix singular.
      constexpr double rounding = 1e-5;
      matrix[row][row] += prior_precision[row] / cells_in_window + rounding * matrix[row][row];
      right[row] = terms[matrix_terms + row][cell];
    }
    const vec4 slopes = glm::inverse(matrix) * right;
    for_each_in_cell(cell, [&](int place) {
      for (int color = 0; color < 3; ++color) filtered[color][place] += glm::dot(slopes, features_of(color, place));
    });
  });
}

}  // namespace rushlight::trace
