#ifndef RUSHLIGHT_REALTIME_RAYS_PATHS_H
#define RUSHLIGHT_REALTIME_RAYS_PATHS_H

#include "realtime/rays/records.h"

REALTIME_BEGIN

SHARED_CONSTANT uint GRID_SLABS = 128u;  // Along each axis of the light grid.

struct PathRules {
  TreeTops tops;
  uvec4 skipped;    // The slots of lights that bounce by other means, or ABSENT.
  uint grid_words;  // For each slab: a multiple of 4.
  uint surfaces;    // The most that a path meets.
  float tail;       // The share of what leaves the last of them that is taken to meet more surfaces.
  float emission_scale;
};

SHARED_END
#endif
