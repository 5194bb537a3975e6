// A spatial hash of the light that reaches surfaces (after Binder et al. 2019). A cell is a cube of space and one of
// six ways to face. Paths end in cells, and each cell follows a few paths of its own in every frame, so light bounces
// without end.
#ifndef RUSHLIGHT_REALTIME_RADIANCE_CACHE_RECORDS_H
#define RUSHLIGHT_REALTIME_RADIANCE_CACHE_RECORDS_H

#include "realtime/shared.h"

REALTIME_BEGIN

SHARED_CONSTANT uint CACHE_SLOTS = 1u << 19u;
SHARED_CONSTANT uint BUCKET_SLOTS = 8u;  // A key lies in one bucket.
SHARED_CONSTANT uint CELL_BYTES = 128u;
SHARED_CONSTANT uint REPLAY_BYTES = 48u;
SHARED_CONSTANT uint CELL_SAMPLE_BYTES = 32u;
SHARED_CONSTANT uint TABLE_WORDS = 3u * CACHE_SLOTS + 1u;  // See cells.glsl.
// A frame has room for a visitor for each slot in use. Those that find none come again.
SHARED_CONSTANT uint VISITOR_BYTES = 48u;

// The paths that cells share in a frame. Each cell has at least one, and cells past the most are freed.
struct CellPaths {
  uint usual;
  uint most;
};

// How one view divides space. Sizes are powers of two, so views share the cells on whose size they agree.
struct CacheGrid {
  FarPoint origin;       // The camera's.
  float size_per_metre;  // A cell's size over its distance.
  float least_size;      // It is 0 if paths never end in the cache.
  uint frame;            // It counts the cache's updates.
  // Whether a path that ends in a cell which is partly sunlit takes its own shadow rays. Large cells need that, or a
  // patch of sun spreads to the shade beside it.
  uint checks_sun_patches;
  uint slots;  // Of the table that are in use: a power of two.
};

SHARED_END
#endif
