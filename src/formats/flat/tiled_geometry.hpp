#pragma once

#include "flat/geometry.hpp"
#include "formats/flat/tiled_element.hpp"

namespace rushlight::flat::tiled {

/// How a map's cells and objects lie in the picture that Tiled shows, which becomes the world.
struct Geometry {
  explicit Geometry(const Element& map);

  Size cell_size;
  Grid grid;
  Placement objects;  ///< From the numbers that the file gives them.
};

/// From the numbers of a tile's collision shapes to its texels. A tileset may have them drawn on an isometric grid.
Placement collision_space(const Element& tileset, Rect tile);

}  // namespace rushlight::flat::tiled
