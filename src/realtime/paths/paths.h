#ifndef RUSHLIGHT_REALTIME_PATHS_PATHS_H
#define RUSHLIGHT_REALTIME_PATHS_PATHS_H

#include "gpu_scene/rays/records.h"
#include "realtime/shared.h"

REALTIME_BEGIN

struct PathRules {
  TreeTops tops;
  uvec4 skipped;      // The slots of lights that bounce by other means, or ABSENT.
  uint listed_lamps;  // So many slots are each tried, and are not in the tree.
  uint walks;         // Of the tree, at each surface.
  uint surfaces;      // The most that a path meets.
  float tail;         // The share of what leaves the last of them that is taken to meet more surfaces.
  float emission_scale;
};

SHARED_END
#endif
