#pragma once

#include "rushlight/mesh.hpp"

namespace rushlight {

/// Replaces a mesh's normals by ones that are smooth over each edge whose faces differ by 30° or less. Vertices are
/// split along the other edges. Its positions must be finite.
void shade_smooth_between_sharp_edges(Mesh& mesh);

}  // namespace rushlight
