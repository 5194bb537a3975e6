#pragma once

#include <span>
#include <string>

#include "rushlight/mesh.hpp"

// Points and lines as small triangles, which every renderer can draw. Each vertex of those has the attributes of the
// vertex that it stands for.
namespace rushlight {

/// A mesh, and the points and lines among its vertices.
struct Primitives {
  Mesh mesh;  ///< With no indices, it has no triangles.
  std::vector<std::uint32_t> points;
  std::vector<std::uint32_t> segments;  ///< Two ends each.
};

/// What the points and lines of a model have in common.
struct Extent {
  double diagonal = 0;  ///< Of the box round what they belong to. They are sized to show when that fills a picture.
  std::size_t points = 0, segments = 0;  ///< In the whole file.
};

/// Each makes 16 million triangles, whose mesh takes about 0.8 GiB.
inline constexpr std::size_t most_drawn_points = 1 << 22, most_segments = 1 << 21;

/// Throws Error if the file has too many segments, and warns if its points are thinned.
void check_points_and_lines(const Extent& extent, const std::string& file);

/// Whether any vertex has a normal that is not zero.
bool has_normals(const Mesh& mesh);

/// A square across each point's normal, or a tetrahedron if it has none, just large enough to meet its neighbours.
/// Points that are not finite are left out. Of a file with too many, an even share is drawn.
Mesh mesh_of_points(const Primitives& primitives, const Extent& extent);
/// A thin prism along each segment, with no normals.
Mesh mesh_of_lines(const Primitives& primitives, const Extent& extent);

}  // namespace rushlight
