#include "formats/polygons/tangents.hpp"

#include <algorithm>

#include <meshoptimizer.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include "formats/polygons/fans.hpp"
#include "scene/material_table.hpp"

namespace rushlight {
namespace {

/// A mesh with one morph target in full, or with none.
struct MorphedSurface {
  const Mesh& mesh;
  const std::vector<Vec2>& uvs;
  const MorphTarget& target;

  static dvec3 sum_at(std::uint32_t vertex, const std::vector<Vec3>& rest, const std::vector<Vec3>& change) {
    return dvec3(to_glm(rest[vertex])) + (change.empty() ? dvec3(0) : dvec3(to_glm(change[vertex])));
  }
  dvec3 position(std::uint32_t vertex) const { return sum_at(vertex, mesh.positions, target.positions); }
  dvec3 normal(std::uint32_t vertex) const { return unit_or_zero(sum_at(vertex, mesh.normals, target.normals)); }
};

struct CornerFrame {
  vec3 tangent;    ///< Square to the vertex's normal, and as long as the corner's angle in that plane.
  int handedness;  ///< A tangent's w. 0 if the triangle has no area, in space or in the texture.
};

CornerFrame frame_at(const MorphedSurface& surface, std::uint32_t corner) {
  const std::vector<std::uint32_t>& indices = surface.mesh.indices;
  const std::uint32_t a = indices[corner], b = indices[next_corner(corner)],
                      c = indices[next_corner(next_corner(corner))];
  const dvec3 edge1 = surface.position(b) - surface.position(a), edge2 = surface.position(c) - surface.position(a);
  const glm::dvec2 uv = to_glm(surface.uvs[a]), uv1 = glm::dvec2(to_glm(surface.uvs[b])) - uv,
                   uv2 = glm::dvec2(to_glm(surface.uvs[c])) - uv;
  const double orientation = glm::sign(uv1.x * uv2.y - uv2.x * uv1.y);
  const dvec3 face = glm::cross(edge1, edge2), given = surface.normal(a);
  if (orientation == 0 || face == dvec3(0)) return {vec3(0), 0};
  const dvec3 normal = given == dvec3(0) ? unit_or_zero(face) : given;
  const auto in_plane = [&](dvec3 way) { return way - normal * glm::dot(normal, way); };
  const dvec3 along_u = unit_or_zero(in_plane(edge1 * uv2.y - edge2 * uv1.y)) * orientation;
  // v runs down the image, and the bitangent up it. A face may be wound against its normals.
  const bool is_mirrored = (orientation > 0) == (glm::dot(face, normal) >= 0);
  return {along_u * angle_between(in_plane(edge1), in_plane(edge2)), is_mirrored ? -1 : 1};
}

/// Vertices count as one if all that tangents depend on is equal, however the file indexes them.
std::vector<std::uint32_t> number_equal_vertices(const Mesh& mesh, const std::vector<Vec2>& uvs) {
  const std::array<meshopt_Stream, 3> streams{{{mesh.positions.data(), sizeof(Vec3), sizeof(Vec3)},
                                               {mesh.normals.data(), sizeof(Vec3), sizeof(Vec3)},
                                               {uvs.data(), sizeof(Vec2), sizeof(Vec2)}}};
  std::vector<std::uint32_t> numbers(mesh.positions.size());
  meshopt_generateVertexRemapMulti(numbers.data(), mesh.indices.data(), mesh.indices.size(), numbers.size(),
                                   streams.data(), streams.size());
  return numbers;
}

/// A corner with no frame of its own takes that of another at its vertex.
void adopt_degenerate_corners(const Mesh& mesh, std::span<const std::uint32_t> points,
                              std::span<const CornerFrame> frames, std::span<std::uint32_t> fans) {
  std::vector<std::uint32_t> fan_at_point(points.size());
  for (const bool has_frame : {false, true}) {
    for (std::size_t corner = 0; corner < fans.size(); ++corner) {
      if ((frames[corner].handedness != 0) == has_frame) fan_at_point[points[mesh.indices[corner]]] = fans[corner];
    }
  }
  for (std::size_t corner = 0; corner < fans.size(); ++corner) {
    if (frames[corner].handedness == 0) fans[corner] = fan_at_point[points[mesh.indices[corner]]];
  }
}

std::vector<CornerFrame> frames_of(const MorphedSurface& surface) {
  std::vector<CornerFrame> frames(surface.mesh.indices.size());
  tbb::parallel_for(std::size_t{0}, frames.size(), [&](std::size_t corner) {
    frames[corner] = frame_at(surface, static_cast<std::uint32_t>(corner));
  });
  return frames;
}

/// Leaves each fan's sum in its first corner.
void sum_over_fans(std::span<CornerFrame> frames, std::span<const std::uint32_t> fans) {
  for (std::size_t corner = 0; corner < fans.size(); ++corner) {
    if (fans[corner] != corner) frames[fans[corner]].tangent += frames[corner].tangent;
  }
}

}  // namespace

std::optional<int> uv_set_for_tangents(const Material& material) {
  std::array<bool, 2> needed{};
  for (const MapSlot& slot : material_maps) {
    if (const TextureMap& map = material.*slot.map; slot.holds_normals && map.texture) needed[map.uv_set] = true;
  }
  // With no map of its own, the grain follows the tangents of any normal map.
  if (material.anisotropy > 0 && (material.anisotropy_map.texture || !needed[1]))
    needed[material.anisotropy_map.uv_set] = true;
  if (material.unlit || needed[0] == needed[1]) return std::nullopt;
  return needed[0] ? 0 : 1;
}

void add_tangents(Mesh& mesh, int uv_set) {
  if (!mesh.tangents.empty() || mesh.normals.empty() || mesh.uvs[uv_set].empty() || mesh.indices.empty()) return;
  std::vector<CornerFrame> frames = frames_of({mesh, mesh.uvs[uv_set], {}});
  const std::vector<std::uint32_t> points = number_equal_vertices(mesh, mesh.uvs[uv_set]);
  std::vector<std::uint32_t> fans = find_fans(mesh, points, [&](std::uint32_t one, std::uint32_t other) {
    return frames[one].handedness == frames[other].handedness;
  });
  adopt_degenerate_corners(mesh, points, frames, fans);
  sum_over_fans(frames, fans);
  const std::vector<std::uint32_t> fan_of = split_between_fans(mesh, fans);
  for (const std::uint32_t fan : fan_of) {
    const vec3 tangent = unit_or_zero(frames[fan].tangent);
    mesh.tangents.push_back({tangent.x, tangent.y, tangent.z, frames[fan].handedness < 0 ? -1.0f : 1.0f});
  }

  tbb::parallel_for_each(mesh.morph_targets, [&](MorphTarget& target) {
    if (target.positions.empty() && target.normals.empty()) return;
    std::vector<CornerFrame> morphed = frames_of({mesh, mesh.uvs[uv_set], target});
    sum_over_fans(morphed, fans);
    target.tangents.resize(fan_of.size());
    for (std::size_t vertex = 0; vertex < fan_of.size(); ++vertex) {
      const vec3 tangent = unit_or_zero(morphed[fan_of[vertex]].tangent);
      if (tangent != vec3(0)) target.tangents[vertex] = to_vec3(tangent - vec3(to_glm(mesh.tangents[vertex])));
    }
  });
}

}  // namespace rushlight
