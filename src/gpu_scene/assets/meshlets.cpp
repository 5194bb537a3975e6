#include "gpu_scene/assets/meshlets.hpp"

#include <bit>

#include <meshoptimizer.h>

namespace rushlight::gpu_scene {
namespace {

constexpr float cone_weight = 0.25f;  // meshoptimizer's advice for culling by both bounds and cones.
constexpr std::uint32_t cone_that_never_culls = 127u << 24;

std::uint32_t end_of(const auto& items) {
  return static_cast<std::uint32_t>(items.size());
}

vec4 sphere_round(const Mesh& mesh, std::span<const std::uint32_t> vertices) {
  Aabb box;
  for (const std::uint32_t vertex : vertices) box.grow(dvec3(to_glm(mesh.positions[vertex])));
  const vec3 center = box.empty() ? dvec3(0) : box.center();
  double radius = 0;
  for (const std::uint32_t vertex : vertices) {
    radius = std::max(radius, glm::length(dvec3(to_glm(mesh.positions[vertex]) - center)));
  }
  return {center, radius};
}

vec4 sphere_round(vec3 low, vec3 high) {
  const vec3 center = low / 2.0f + high / 2.0f;
  return {center, glm::length(glm::max(high - center, center - low)) * 1.000001f};
}

}  // namespace

MeshletCut cut_compactly(const Mesh& mesh) {
  MeshletCut cut;
  if (mesh.indices.empty()) return cut;
  const std::size_t most = meshopt_buildMeshletsBound(mesh.indices.size(), MESHLET_SIZE, MESHLET_SIZE);
  std::vector<meshopt_Meshlet> parts(most);
  std::vector<std::uint32_t> vertices(most * MESHLET_SIZE);
  std::vector<unsigned char> corners(most * MESHLET_SIZE * 3);
  const float* positions = &mesh.positions[0].x;
  parts.resize(meshopt_buildMeshlets(parts.data(), vertices.data(), corners.data(), mesh.indices.data(),
                                     mesh.indices.size(), positions, mesh.positions.size(), sizeof(Vec3), MESHLET_SIZE,
                                     MESHLET_SIZE, cone_weight));
  cut.corners.reserve(mesh.indices.size() / 3);
  cut.triangles.reserve(mesh.indices.size() / 3);
  for (const meshopt_Meshlet& part : parts) {
    const unsigned char* corner = &corners[part.triangle_offset];
    const meshopt_Bounds bounds = meshopt_computeMeshletBounds(
        &vertices[part.vertex_offset], corner, part.triangle_count, positions, mesh.positions.size(), sizeof(Vec3));
    const std::array cone{bounds.cone_axis_s8[0], bounds.cone_axis_s8[1], bounds.cone_axis_s8[2],
                          bounds.cone_cutoff_s8};
    cut.meshlets.push_back({.sphere = {bounds.center[0], bounds.center[1], bounds.center[2], bounds.radius},
                            .cone = std::bit_cast<std::uint32_t>(cone),
                            .first_vertex = part.vertex_offset,
                            .triangles = end_of(cut.corners),
                            .counts = part.triangle_count | part.vertex_count << 8});
    for (unsigned triangle = 0; triangle < part.triangle_count; ++triangle, corner += 3) {
      const std::uint32_t* own = &vertices[part.vertex_offset];
      cut.triangles.emplace_back(own[corner[0]], own[corner[1]], own[corner[2]],
                                 (cut.meshlets.size() - 1) * MESHLET_SIZE + triangle);
      cut.corners.push_back(corner[0] | corner[1] << 8 | corner[2] << 16);
    }
  }
  cut.vertices.assign(vertices.begin(), vertices.begin() + parts.back().vertex_offset + parts.back().vertex_count);
  cut.sphere = sphere_round(mesh, cut.vertices);
  return cut;
}

MeshletCut cut_in_order(const Mesh& mesh, const Aabb& bounds) {
  const std::uint32_t count = end_of(mesh.indices) / 3;
  MeshletCut cut{.sphere = sphere_round(bounds.min, bounds.max), .is_draft = true};
  cut.corners.resize(count);
  cut.triangles.resize(count);
  cut.vertices.resize(mesh.indices.size());
  std::vector<std::uint32_t> ends(mesh.positions.size());  // One past each vertex's last place in `cut.vertices`.
  std::uint32_t vertex_end = 0;
  for (std::uint32_t triangle = 0; triangle < count;) {
    const std::uint32_t first_vertex = vertex_end, first = triangle, last = std::min(first + MESHLET_SIZE, count);
    const std::uint32_t first_id = end_of(cut.meshlets) * MESHLET_SIZE;
    const auto is_new = [&](std::uint32_t vertex) { return ends[vertex] <= first_vertex ? 1u : 0u; };
    const auto corner_of = [&](std::uint32_t vertex) {
      if (is_new(vertex)) {
        cut.vertices[vertex_end] = vertex;
        ends[vertex] = ++vertex_end;
      }
      return ends[vertex] - 1 - first_vertex;
    };
    for (; triangle < last; ++triangle) {
      const std::uint32_t* own = &mesh.indices[std::size_t{3} * triangle];
      const uvec4 numbered(own[0], own[1], own[2], first_id + triangle - first);
      const std::uint32_t room = MESHLET_SIZE - (vertex_end - first_vertex);
      if (room < 3 && is_new(numbered.x) + is_new(numbered.y) + is_new(numbered.z) > room) break;
      const uvec3 corners{corner_of(numbered.x), corner_of(numbered.y), corner_of(numbered.z)};
      cut.corners[triangle] = corners.x | corners.y << 8 | corners.z << 16;
      cut.triangles[triangle] = numbered;
    }
    cut.meshlets.push_back(
        {vec4(0), cone_that_never_culls, first_vertex, first, (triangle - first) | (vertex_end - first_vertex) << 8});
  }
  cut.vertices.resize(vertex_end);
  return cut;
}

void write_meshlets(const Mesh& mesh, const MeshletCut& cut, std::uint32_t first_word, std::span<Meshlet> meshlets) {
  for (std::size_t index = 0; index < meshlets.size(); ++index) {
    Meshlet& meshlet = meshlets[index] = cut.meshlets[index];
    meshlet.triangles += first_word;
    if (!cut.is_draft) continue;
    vec3 low(std::numeric_limits<float>::max()), high = -low;
    for (const std::uint32_t vertex : std::span(cut.vertices).subspan(meshlet.first_vertex, meshlet.counts >> 8)) {
      low = glm::min(low, to_glm(mesh.positions[vertex]));
      high = glm::max(high, to_glm(mesh.positions[vertex]));
    }
    meshlet.sphere = sphere_round(low, high);
  }
}

}  // namespace rushlight::gpu_scene
