// Cuts a mesh into meshlets, and packs its vertices in their order.
#include "gpu_scene/assets/meshlets.hpp"

#include <bit>

#include <meshoptimizer.h>

#include "gpu_scene/packing.h"

namespace rushlight::gpu_scene {
namespace {

using Words = std::vector<std::uint32_t>;

constexpr float cone_weight = 0.25f;  // meshoptimizer's advice for culling by both bounds and cones.

template <class Floats>
void put_floats(Words& words, const Floats& value) {
  for (const auto word : std::bit_cast<std::array<std::uint32_t, sizeof(Floats) / 4>>(value)) words.push_back(word);
}

void put_normal(Words& words, Vec3 normal) {
  words.push_back(pack_direction(to_glm(normal)));
}

void put_tangent(Words& words, Vec4 tangent) {
  words.push_back(pack_tangent(to_glm(tangent)));
}

void put_color(Words& words, Vec4 color) {
  const uvec4 bits(glm::clamp(to_glm(color), 0.0f, 1.0f) * 65535.0f + 0.5f);
  words.insert(words.end(), {bits.r | bits.g << 16, bits.b | bits.a << 16});
}

std::uint32_t end_of(const Words& words) {
  return static_cast<std::uint32_t>(words.size());
}

/// Fills the meshlets and their triangles, and returns the mesh's vertex for each of theirs.
Words cut(const Mesh& mesh, PackedMesh& packed) {
  if (mesh.indices.empty()) return {};
  const std::size_t most = meshopt_buildMeshletsBound(mesh.indices.size(), MESHLET_SIZE, MESHLET_SIZE);
  std::vector<meshopt_Meshlet> parts(most);
  Words vertices(most * MESHLET_SIZE);
  std::vector<unsigned char> corners(most * MESHLET_SIZE * 3);
  const float* positions = &mesh.positions[0].x;
  parts.resize(meshopt_buildMeshlets(parts.data(), vertices.data(), corners.data(), mesh.indices.data(),
                                     mesh.indices.size(), positions, mesh.positions.size(), sizeof(Vec3), MESHLET_SIZE,
                                     MESHLET_SIZE, cone_weight));
  for (const meshopt_Meshlet& part : parts) {
    const unsigned char* corner = &corners[part.triangle_offset];
    const meshopt_Bounds bounds = meshopt_computeMeshletBounds(
        &vertices[part.vertex_offset], corner, part.triangle_count, positions, mesh.positions.size(), sizeof(Vec3));
    const std::array cone{bounds.cone_axis_s8[0], bounds.cone_axis_s8[1], bounds.cone_axis_s8[2],
                          bounds.cone_cutoff_s8};
    packed.meshlets.push_back({.sphere = {bounds.center[0], bounds.center[1], bounds.center[2], bounds.radius},
                               .cone = std::bit_cast<std::uint32_t>(cone),
                               .first_vertex = part.vertex_offset,
                               .triangles = end_of(packed.words),
                               .counts = part.triangle_count | part.vertex_count << 8});
    for (unsigned triangle = 0; triangle < part.triangle_count; ++triangle, corner += 3) {
      const std::uint32_t* own = &vertices[part.vertex_offset];
      packed.triangles.emplace_back(own[corner[0]], own[corner[1]], own[corner[2]],
                                    (packed.meshlets.size() - 1) * MESHLET_SIZE + triangle);
      packed.words.push_back(corner[0] | corner[1] << 8 | corner[2] << 16);
    }
  }
  vertices.resize(parts.back().vertex_offset + parts.back().vertex_count);
  return vertices;
}

vec4 sphere_round(const Mesh& mesh, const Words& vertices) {
  Aabb box;
  for (const std::uint32_t vertex : vertices) box.grow(dvec3(to_glm(mesh.positions[vertex])));
  const vec3 center = box.empty() ? dvec3(0) : box.center();
  double radius = 0;
  for (const std::uint32_t vertex : vertices) {
    radius = std::max(radius, glm::length(dvec3(to_glm(mesh.positions[vertex]) - center)));
  }
  return {center, radius};
}

RigLayout pack_rig(const Mesh& mesh, const Words& vertices, Words& words) {
  const std::size_t influences = mesh.positions.empty() ? 0 : mesh.joints.size() / mesh.positions.size();
  RigLayout rig{end_of(vertices), static_cast<std::uint32_t>(influences), end_of(words)};
  for (const std::uint32_t vertex : vertices) {
    for (std::size_t i = vertex * influences; i < (vertex + 1) * influences; ++i) {
      words.insert(words.end(), {mesh.joints[i], std::bit_cast<std::uint32_t>(mesh.weights[i])});
    }
  }
  rig.morphs = end_of(words);
  for (const MorphTarget& target : mesh.morph_targets) {
    for (const std::uint32_t vertex : vertices) {
      for (const std::vector<Vec3>* changes : {&target.positions, &target.normals, &target.tangents}) {
        put_floats(words, changes->empty() ? Vec3{} : (*changes)[vertex]);
      }
    }
  }
  return rig;
}

}  // namespace

PackedMesh pack_mesh(const Mesh& mesh) {
  PackedMesh packed;
  packed.vertices = cut(mesh, packed);
  const Words& vertices = packed.vertices;
  const auto append = [&](const auto& values, auto put) {
    const std::uint32_t place = end_of(packed.words);
    if (values.empty()) return ABSENT;
    for (const std::uint32_t vertex : vertices) put(packed.words, values[vertex]);
    return place;
  };
  packed.layout = {.meshlet_count = static_cast<std::uint32_t>(packed.meshlets.size()),
                   .positions = append(mesh.positions, put_floats<Vec3>),
                   .normals = append(mesh.normals, put_normal),
                   .tangents = append(mesh.tangents, put_tangent),
                   .colors = append(mesh.colors, put_color),
                   .uvs = {append(mesh.uvs[0], put_floats<Vec2>), append(mesh.uvs[1], put_floats<Vec2>)}};
  packed.rig = pack_rig(mesh, vertices, packed.words);
  packed.sphere = sphere_round(mesh, vertices);
  return packed;
}

void PackedMesh::move_to(std::uint32_t first_meshlet, std::uint32_t first_word) {
  layout.first_meshlet = first_meshlet;
  for (std::uint32_t* place : {&layout.positions, &layout.normals, &layout.tangents, &layout.colors, &layout.uvs.x,
                               &layout.uvs.y, &rig.skin, &rig.morphs}) {
    if (*place != ABSENT) *place += first_word;
  }
  for (Meshlet& meshlet : meshlets) meshlet.triangles += first_word;
}

}  // namespace rushlight::gpu_scene
