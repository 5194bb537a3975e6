// Billboards are sorted by distance, and drawn by tiles from the front (after Kerbl et al. 2023, "3D Gaussian
// Splatting"). No tile has a list. Each column and each row of tiles has a bit for every billboard, and a tile draws
// those that both have. So memory does not depend on how much of the picture they cover.
#ifndef RUSHLIGHT_REALTIME_BILLBOARDS_RECORDS_H
#define RUSHLIGHT_REALTIME_BILLBOARDS_RECORDS_H

#include "realtime/view.h"

REALTIME_BEGIN

SHARED_CONSTANT int SPLAT_TILE = 16;
SHARED_CONSTANT uint QUADS_IN_SPLAT = 6u;
SHARED_CONSTANT uint SPLATS_IN_QUAD = 128u;  // Of bits.

SHARED_CONSTANT uint SORT_DIGITS = 256u;
SHARED_CONSTANT uint SORT_KEY_BITS = 24u;

// Billboards take their light from a grid over the view, whose cells are lit only where one needs them.
SHARED_CONSTANT uint LIGHT_SLICES = 128u;
SHARED_CONSTANT float SLICES_PER_STOP = 12.0f;
struct LightGrid {
  ivec2 cells;
  // Of the first slice: its distance in stops. In an orthographic view, its depth.
  float first;
  float slices_per_unit;
};

// The bits of the columns of tiles come first, then those of their rows, then the same for the cells of the grid.
struct SplatLines {
  ivec2 tiles;
  ivec2 cells;
  uint quads;  // In each line.
};

// Each sample of a cell's light is a path, a shadow ray to a sun, and these to lamps.
SHARED_CONSTANT uint CELL_LAMP_RAYS = 3u;
struct CellSampling {
  uint budget;    // Of samples, which the cells share.
  uint sequence;  // It counts the view's rounds of samples.
  uint has_shadows;
  uint has_paths;
};

SHARED_END

#endif
