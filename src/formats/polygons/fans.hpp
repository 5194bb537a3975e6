#pragma once

#include <functional>
#include <span>

#include "core/math.hpp"
#include "rushlight/mesh.hpp"

// A fan is a run of triangles round one point, each with an edge in common with the next. Smooth normals and tangents
// are means over fans. A corner is a place in Mesh::indices.
namespace rushlight {

inline std::uint32_t next_corner(std::uint32_t corner) {
  return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/// In radians; 0 if either is zero.
inline double angle_between(dvec3 one, dvec3 other) {
  return std::atan2(glm::length(glm::cross(one, other)), glm::dot(one, other));
}

/// Whether a fan goes on over the edge between two corners.
using JoinsCorners = std::function<bool(std::uint32_t, std::uint32_t)>;

/// For each corner, the first corner of its fan. `points` has a number for each vertex, which is below their count, and
/// the same for vertices that count as one.
std::vector<std::uint32_t> find_fans(const Mesh& mesh, std::span<const std::uint32_t> points,
                                     const JoinsCorners& joins);

/// Copies each vertex that is in several fans, and puts the copies last. Returns each vertex's fan.
std::vector<std::uint32_t> split_between_fans(Mesh& mesh, std::span<const std::uint32_t> fans);

}  // namespace rushlight
