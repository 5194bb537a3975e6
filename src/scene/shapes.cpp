// Procedural shapes. Vertices on a seam have the same bits, so closed shapes are watertight.
#include <numbers>

#include "core/math.hpp"
#include "scene/validation.hpp"

namespace rushlight {
namespace {

/// (sin, cos) of `step / steps` of a turn, exact at each quarter.
vec2 on_circle(int step, int steps) {
  const double angle = 2 * std::numbers::pi * (step % steps) / steps;
  const dvec2 point(std::sin(angle), std::cos(angle));
  return (step * 4) % steps == 0 ? glm::round(point) + 0.0 : point;
}

/// A point of an outline, as (distance from the axis, height).
struct OutlinePoint {
  vec2 position;
  vec2 normal;
};

/// Sweeps an outline, given from top to bottom, round the Y axis. u starts at -Z, so its middle faces +Z.
void revolve(Mesh& mesh, const std::vector<OutlinePoint>& outline, int segments) {
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  const auto rows = static_cast<std::uint32_t>(outline.size());
  for (int column = 0; column <= segments; ++column) {
    const vec2 outward = -on_circle(column, segments);
    for (std::uint32_t row = 0; row < rows; ++row) {
      const auto& [position, normal] = outline[row];
      mesh.positions.push_back({outward.x * position.x, position.y, outward.y * position.x});
      mesh.normals.push_back({outward.x * normal.x, normal.y, outward.y * normal.x});
      mesh.uvs[0].push_back({static_cast<float>(column) / segments, static_cast<float>(row) / (rows - 1)});
      if (column == segments || row == rows - 1) continue;
      const std::uint32_t here = first + column * rows + row;
      const std::uint32_t beside = here + rows;
      if (position.x != 0) mesh.indices.insert(mesh.indices.end(), {here, here + 1, beside});
      if (outline[row + 1].position.x != 0) mesh.indices.insert(mesh.indices.end(), {beside, here + 1, beside + 1});
    }
  }
}

/// One flat band of an outline.
void revolve_band(Mesh& mesh, vec2 top, vec2 bottom, int segments) {
  const vec2 normal = glm::normalize(vec2(top.y - bottom.y, bottom.x - top.x));
  revolve(mesh, {{top, normal}, {bottom, normal}}, segments);
}

/// `right` and `up` are unit; the face lies `lift` along their cross product.
void add_face(Mesh& mesh, vec3 right, vec3 up, vec3 half_size, float lift) {
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  const vec3 normal = glm::cross(right, up);
  for (const vec2 uv : {vec2(0, 1), vec2(1, 1), vec2(1, 0), vec2(0, 0)}) {
    mesh.positions.push_back(to_vec3((right * (2 * uv.x - 1) + up * (1 - 2 * uv.y) + normal * lift) * half_size));
    mesh.normals.push_back(to_vec3(normal));
    mesh.uvs[0].push_back({uv.x, uv.y});
  }
  for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) mesh.indices.push_back(first + corner);
}

void build(Mesh& mesh, const Sphere& sphere) {
  const int rings = (sphere.segments + 1) / 2;
  std::vector<OutlinePoint> outline;
  for (int ring = 0; ring <= rings; ++ring) {
    const vec2 normal = on_circle(ring, 2 * rings);
    outline.push_back({normal * sphere.radius, normal});
  }
  revolve(mesh, outline, sphere.segments);
}

void build(Mesh& mesh, const Quad& quad) {
  add_face(mesh, {1, 0, 0}, {0, 0, -1}, vec3(quad.size.x, 0, quad.size.y) / 2.0f, 0);
}

void build(Mesh& mesh, const Box& box) {
  const vec3 half_size = to_glm(box.size) / 2.0f;
  for (const vec3 right : {vec3(1, 0, 0), vec3(0, 0, -1), vec3(-1, 0, 0), vec3(0, 0, 1)}) {
    add_face(mesh, right, {0, 1, 0}, half_size, 1);
  }
  for (const vec3 up : {vec3(0, 0, -1), vec3(0, 0, 1)}) add_face(mesh, {1, 0, 0}, up, half_size, 1);
}

void build(Mesh& mesh, const Cylinder& cylinder) {
  const float top = cylinder.height / 2;
  revolve_band(mesh, {0, top}, {cylinder.radius, top}, cylinder.segments);
  revolve_band(mesh, {cylinder.radius, top}, {cylinder.radius, -top}, cylinder.segments);
  revolve_band(mesh, {cylinder.radius, -top}, {0, -top}, cylinder.segments);
}

void build(Mesh& mesh, const Cone& cone) {
  // Normals are blended across each triangle, so one row from the tip would shade as facets.
  constexpr int rows = 8;
  const float top = cone.height / 2;
  const vec2 normal = glm::normalize(vec2(cone.height, cone.radius));
  std::vector<OutlinePoint> side{{{0, top}, normal}};
  for (int row = rows - 1; row >= 0; --row) {
    const float share = std::ldexp(1.0f, -row);
    side.push_back({{cone.radius * share, top - cone.height * share}, normal});
  }
  revolve(mesh, side, cone.segments);
  for (std::size_t i = 0; i < mesh.positions.size(); ++i) mesh.uvs[0][i].y = 0.5f - mesh.positions[i].y / cone.height;
  revolve_band(mesh, {cone.radius, -top}, {0, -top}, cone.segments);
}

void build(Mesh& mesh, const Torus& torus) {
  const int rings = std::max(torus.segments / 2, 3);
  std::vector<OutlinePoint> outline;
  for (int ring = 0; ring <= rings; ++ring) {
    const vec2 normal = on_circle(ring, rings);
    outline.push_back({vec2(torus.radius, 0) + normal * torus.tube_radius, normal});
  }
  revolve(mesh, outline, torus.segments);
}

}  // namespace

Mesh tessellate(const Shape& shape) {
  validate(shape);
  Mesh mesh;
  std::visit([&](const auto& kind) { build(mesh, kind); }, shape);
  return mesh;
}

}  // namespace rushlight
