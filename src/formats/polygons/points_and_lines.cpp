#include "formats/polygons/points_and_lines.hpp"

#include <algorithm>
#include <random>

#include "core/checks.hpp"
#include "core/error.hpp"
#include "formats/polygons/point_spacing.hpp"
#include "formats/polygons/vertices.hpp"
#include "optics/shared.h"

namespace rushlight {
namespace {

bool is_drawable(Vec3 position) {
  return glm::all(glm::lessThanEqual(glm::abs(to_glm(position)), vec3(max_magnitude / 2)));
}

/// A lone point has nothing to be measured by, and is drawn as in a model a metre wide.
double diagonal_of(const Extent& extent) {
  return extent.diagonal > 0 ? std::min(extent.diagonal, max_magnitude) : 1;
}

/// One at random from each run of them. Every nth would beat against a scanner's rows.
std::vector<std::uint32_t> thinned_points(const Primitives& primitives, const Extent& extent) {
  const double run = std::max(1.0, static_cast<double>(extent.points) / most_drawn_points);
  std::minstd_rand random;
  std::vector<std::uint32_t> kept;
  for (std::size_t first = 0, runs = 1; first < primitives.points.size(); ++runs) {
    const std::size_t end =
        std::min(primitives.points.size(), static_cast<std::size_t>(static_cast<double>(runs) * run));
    const std::uint32_t vertex = primitives.points[first + random() % (end - first)];
    if (is_drawable(primitives.mesh.positions[vertex])) kept.push_back(vertex);
    first = end;
  }
  return kept;
}

Mesh with_each_repeated(const Mesh& mesh, std::span<const std::uint32_t> vertices, std::size_t times) {
  std::vector<std::uint32_t> picks;
  picks.reserve(vertices.size() * times);
  for (const std::uint32_t vertex : vertices) picks.insert(picks.end(), times, vertex);
  return pick_vertices(mesh, picks);
}

void add_solid(Mesh& mesh, std::size_t first, std::span<const vec3> offsets, std::span<const std::uint32_t> indices) {
  for (std::size_t at = first; const vec3 offset : offsets) {
    mesh.positions[at] = to_vec3(to_glm(mesh.positions[at]) + offset);
    ++at;
  }
  for (const std::uint32_t index : indices) mesh.indices.push_back(static_cast<std::uint32_t>(first + index));
}

void add_square(Mesh& mesh, std::size_t first, vec3 normal, float half_side) {
  constexpr auto indices = std::to_array<std::uint32_t>({0, 1, 2, 0, 2, 3});
  const mat3 axes = optics::basis_around(normal);
  const vec3 x = axes[0] * half_side, y = axes[1] * half_side;
  add_solid(mesh, first, std::array{-x - y, x - y, x + y, y - x}, indices);
}

/// On four corners of a cube.
void add_tetrahedron(Mesh& mesh, std::size_t first, float half_side) {
  constexpr auto indices = std::to_array<std::uint32_t>({0, 1, 2, 0, 2, 3, 0, 3, 1, 1, 3, 2});
  const float h = half_side;
  add_solid(mesh, first, std::array{vec3(h, h, h), vec3(h, -h, -h), vec3(-h, h, -h), vec3(-h, -h, h)}, indices);
}

}  // namespace

void check_points_and_lines(const Extent& extent, const std::string& file) {
  if (extent.segments > most_segments)
    fail(ErrorCode::limit, "it has {} segments of lines; the limit is {}", extent.segments, most_segments);
  if (extent.points > most_drawn_points)
    warn("{}: thinned its {} points to the limit of {}", file, extent.points, most_drawn_points);
}

bool has_normals(const Mesh& mesh) {
  return std::ranges::any_of(mesh.normals, [](Vec3 normal) { return normal != Vec3{}; });
}

Mesh mesh_of_points(const Primitives& primitives, const Extent& extent) {
  // Half sides, in spacings. They leave few holes among random points. A larger tetrahedron would blur the surface.
  constexpr float of_tetrahedron = 1, of_square = 1.3f;
  // Points that are further apart than this are marks, not a surface.
  constexpr double most_half_side_in_diagonals = 0.01;
  const std::vector<std::uint32_t> points = thinned_points(primitives, extent);
  std::vector<vec3> centers;
  centers.reserve(points.size());
  for (const std::uint32_t vertex : points) centers.push_back(to_glm(primitives.mesh.positions[vertex]));
  const std::vector<float> spacings = measure_spacing(centers);
  const auto largest = static_cast<float>(most_half_side_in_diagonals * diagonal_of(extent));

  Mesh mesh = with_each_repeated(primitives.mesh, points, 4);
  if (!has_normals(mesh)) mesh.normals = std::vector<Vec3>();
  mesh.indices.reserve(points.size() * (mesh.normals.empty() ? 12 : 6));
  for (std::size_t point = 0; point < points.size(); ++point) {
    const vec3 normal = mesh.normals.empty() ? dvec3(0) : unit_or_zero(to_glm(mesh.normals[4 * point]));
    const float to_meet = spacings[point] * (normal == vec3(0) ? of_tetrahedron : of_square);
    const float half_side = to_meet > 0 ? std::min(to_meet, largest) : largest;
    normal == vec3(0) ? add_tetrahedron(mesh, 4 * point, half_side) : add_square(mesh, 4 * point, normal, half_side);
  }
  return mesh;
}

Mesh mesh_of_lines(const Primitives& primitives, const Extent& extent) {
  // About two pixels wide, in a picture 720 high that frames the model.
  constexpr double radius_in_diagonals = 1.0 / 600;
  constexpr auto indices =
      std::to_array<std::uint32_t>({0, 2, 1, 3, 4, 5, 0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4, 2, 0, 3, 2, 3, 5});
  const std::vector<Vec3>& positions = primitives.mesh.positions;
  std::vector<std::uint32_t> ends;
  for (std::size_t at = 0; at + 1 < primitives.segments.size(); at += 2) {
    const std::uint32_t from = primitives.segments[at], to = primitives.segments[at + 1];
    if (is_drawable(positions[from]) && is_drawable(positions[to]) && positions[from] != positions[to])
      ends.insert(ends.end(), {from, to});
  }

  Mesh mesh = with_each_repeated(primitives.mesh, ends, 3);
  mesh.normals = std::vector<Vec3>();
  mesh.tangents = std::vector<Vec4>();
  for (MorphTarget& target : mesh.morph_targets) target = {std::move(target.positions)};
  mesh.indices.reserve(ends.size() / 2 * indices.size());
  const auto radius = static_cast<float>(radius_in_diagonals * diagonal_of(extent));
  for (std::size_t at = 0; at < ends.size(); at += 2) {
    const mat3 axes =
        optics::basis_around(unit_or_zero(dvec3(to_glm(positions[ends[at + 1]])) - dvec3(to_glm(positions[ends[at]]))));
    const vec3 x = axes[0] * radius, y = axes[1] * (radius * std::sqrt(0.75f));
    add_solid(mesh, 3 * at, std::array{x, y - x / 2.0f, -y - x / 2.0f, x, y - x / 2.0f, -y - x / 2.0f}, indices);
  }
  return mesh;
}

}  // namespace rushlight
