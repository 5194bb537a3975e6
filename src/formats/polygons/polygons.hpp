#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "core/checks.hpp"
#include "core/math.hpp"
#include "formats/polygons/points_and_lines.hpp"

// Polygons as OBJ and PLY hold them, and the way from there to meshes.
namespace rushlight {

/// Exporters write NaN for the normals of degenerate triangles.
inline float finite_or_zero(double value) {
  return std::abs(value) <= max_magnitude ? static_cast<float>(value) : 0;
}

/// For a corner that has no such attribute.
inline constexpr std::uint32_t no_index = ~0u;

template <class Value>
struct VertexAttribute {
  std::deque<Value> values;   ///< A deque grows without a second copy.
  bool per_position = false;  ///< Otherwise polygons have indices of their own into it.
};

/// What all the polygons of a file share.
struct VertexLists {
  std::deque<dvec3> positions;
  VertexAttribute<Vec3> normals;
  VertexAttribute<Vec2> uvs;     ///< (0, 0) is the bottom left of an image.
  VertexAttribute<Vec3> colors;  ///< Linear.
};

/// The polygons of one mesh, as indices into those lists. One with a single corner is a point, and one with two
/// is a segment of a line.
struct Polygons {
  struct Corner {
    std::uint32_t position = 0, normal = no_index, uv = no_index, color = no_index;

    bool operator==(const Corner&) const = default;
  };

  void add(const Corner& corner, bool is_last);
  Corner corner(std::size_t at) const;
  /// Adds a point for each vertex that is finite. Scans have others where they saw nothing.
  void add_points(const VertexLists& lists);

  std::vector<std::uint32_t> positions;
  std::vector<std::uint32_t> normals, uvs, colors;  ///< Each ends at the last corner that has one.
  std::vector<bool> last_corners;
};

struct PlacedMesh {
  Primitives primitives;
  dvec3 origin{0};  ///< Where its node must put it.
};

struct PlacedMeshes {
  std::vector<PlacedMesh> parts;
  Extent extent;
};

/// Turns sRGB colours linear. Unless `full_scale` is given, they run to 1 or, if any is well past that, to 255.
/// A channel that is infinite comes out as 1.
void decode_vertex_colors(std::deque<Vec3>& colors, float full_scale = 0);

/// One for each of `parts`, with no vertices if it has no polygons. A model that lies far from the origin gets an
/// origin of its own, so that floats keep its decimals. Throws Error for a position that is missing or not finite.
PlacedMeshes make_meshes(const VertexLists& lists, std::vector<Polygons> parts);

}  // namespace rushlight
