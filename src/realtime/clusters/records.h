#ifndef RUSHLIGHT_REALTIME_CLUSTERS_RECORDS_H
#define RUSHLIGHT_REALTIME_CLUSTERS_RECORDS_H

#include "realtime/shared.h"

REALTIME_BEGIN

// Clusters are tiles of the picture, cut into slices by distance.
SHARED_CONSTANT uint CLUSTER_TILE = 32u;
SHARED_CONSTANT uint CLUSTER_SLICES = 64u;
SHARED_CONSTANT uint COARSE_TILE = 128u;

// Lamps are clustered and shaded this many at a time, which keeps every loop within lavapipe's limit.
SHARED_CONSTANT uint LAMPS_IN_BATCH = 16384u;

// The pool starts with these.
SHARED_CONSTANT uint POOL_NEXT_FREE = 0u;
SHARED_CONSTANT uint POOL_TILES_IN_ROW = 1u;
SHARED_CONSTANT uint POOL_FIRST_LAMP = 2u;
SHARED_CONSTANT uint POOL_CAPACITY = 3u;
SHARED_CONSTANT uint POOL_COARSE_MASKS = 4u;

// A tile has a list of its lamps, and each of its slices a bit for each entry. All are places in the pool of words.
struct ClusterTile {
  vec4 distance_row;  // Takes a position to the range from 0 to 1 that the slices cover.
  uint masks;         // Word by word, then slice by slice.
  uint words;         // For each slice.
  uint list;          // ABSENT if the pool was full. Then `masks` is the coarse tile's: a bit for each lamp, unsliced.
  uint count;         // In the list.
};

SHARED_END
#endif
