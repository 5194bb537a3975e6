#include "formats/polygons/smoothing.hpp"

#include <meshoptimizer.h>

#include "formats/polygons/fans.hpp"

namespace rushlight {
namespace {

/// Exporters round one point differently in each facet, most of all near 0, so points are compared on a fine grid.
std::vector<std::uint32_t> number_equal_positions(const Mesh& mesh) {
  const std::vector<Vec3>& positions = mesh.positions;
  constexpr double steps = 1 << 20;
  Aabb bounds;
  for (const Vec3 position : positions) bounds.grow(to_glm(position));
  const double size = glm::length(bounds.half_size()), scale = size > 0 ? steps / size : 0;
  std::vector<glm::ivec3> cells;
  cells.reserve(positions.size());
  for (const Vec3 position : positions)
    cells.emplace_back(glm::round((dvec3(to_glm(position)) - bounds.center()) * scale));
  std::vector<std::uint32_t> numbers(cells.size());
  meshopt_generateVertexRemap(numbers.data(), mesh.indices.data(), mesh.indices.size(), cells.data(), cells.size(),
                              sizeof cells[0]);
  return numbers;
}

}  // namespace

void shade_smooth_between_sharp_edges(Mesh& mesh) {
  // With a margin for rounding, so that all edges of a twelve-sided cylinder fall on one side.
  const float sharp_cosine = std::cos(radians(30.5f));
  // A fan that bends further than this is a tip, such as a cone's, and has no normal of its own.
  const double tip_cosine = std::cos(radians(40));
  const auto edge_from = [&](std::uint32_t corner) {
    return dvec3(to_glm(mesh.positions[mesh.indices[next_corner(corner)]])) -
           dvec3(to_glm(mesh.positions[mesh.indices[corner]]));
  };
  const auto count = static_cast<std::uint32_t>(mesh.indices.size());
  std::vector<vec3> faces;
  for (std::uint32_t corner = 0; corner < count; corner += 3)
    faces.emplace_back(unit_or_zero(glm::cross(edge_from(corner), edge_from(corner + 1))));
  std::vector<std::uint32_t> fans =
      find_fans(mesh, number_equal_positions(mesh), [&](std::uint32_t one, std::uint32_t other) {
        return glm::dot(faces[one / 3], faces[other / 3]) >= sharp_cosine;
      });

  // By angle, so that it does not matter how a face is cut up, and by area, so that a wide face stays flat beside its
  // fillet.
  std::vector<dvec3> sums(count, dvec3(0));
  for (std::uint32_t corner = 0; corner < count; ++corner) {
    const dvec3 leaving = edge_from(corner), back = -edge_from(next_corner(next_corner(corner)));
    sums[fans[corner]] += glm::cross(leaving, back) * angle_between(leaving, back);
  }
  std::vector<bool> is_tip(count);
  for (std::uint32_t corner = 0; corner < count; ++corner) {
    const dvec3 sum = sums[fans[corner]];
    if (glm::dot(sum, dvec3(faces[corner / 3])) < tip_cosine * glm::length(sum)) is_tip[fans[corner]] = true;
  }
  for (std::uint32_t corner = 0; corner < count; ++corner) {
    if (!is_tip[fans[corner]]) continue;
    fans[corner] = corner;
    sums[corner] = faces[corner / 3];
  }
  mesh.normals.clear();
  for (const std::uint32_t fan : split_between_fans(mesh, fans))
    mesh.normals.push_back(to_vec3(unit_or_zero(sums[fan])));
}

}  // namespace rushlight
