#pragma once

#include <map>

#include "formats/omissions.hpp"
#include "formats/phong/phong.hpp"
#include "formats/ply/file.hpp"
#include "formats/polygons/polygons.hpp"

namespace rushlight::ply {

/// A face's indices into the file's materials and textures. Either may be out of range.
struct FaceMaterial {
  std::uint32_t material = 0, texture = 0;

  auto operator<=>(const FaceMaterial&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

/// What a file's elements say, by the names that exporters have agreed on.
struct Surface {
  VertexLists vertices;
  std::map<FaceMaterial, Polygons> parts;
  std::vector<phong::Description> materials;
};

/// Throws Error if the file has no vertices. With no faces or edges, its vertices are points.
Surface read_surface(File& file, Omissions& omissions);

}  // namespace rushlight::ply
