// A texture that is a grid of cells, each a texture of its own (Texture::tiles).
#ifndef RUSHLIGHT_OPTICS_TEXTURE_GRID_H
#define RUSHLIGHT_OPTICS_TEXTURE_GRID_H

#include "optics/shared.h"

SHARED_BEGIN

// The column and row of the cell that a triangle shows, from its corners' coordinates, which count in cells. A point's
// own coordinates would not do: at the triangle's edge, rounding takes them into the next cell.
SHARED vec2 cell_of_triangle(vec2 first, vec2 second, vec2 third) {
  const float rounding = 1.0f / 256.0f;  // By so much a corner may fall short of its cell.
  return floor(min(min(first, min(second, third)) + rounding, (first + second + third) / 3.0f));
}

// The grid repeats without end. Its cells are numbered row by row.
SHARED uint number_of_cell(vec2 cell, uvec2 grid) {
  vec2 turns = (cell + 0.5f) / vec2(grid);
  vec2 place = (turns - floor(turns)) * vec2(grid);
  if (!(place.x + place.y >= 0.0f)) return 0u;
  uvec2 whole = min(uvec2(place), grid - 1u);
  return whole.y * grid.x + whole.x;
}

SHARED_END
#endif
