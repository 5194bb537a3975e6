#ifndef RUSHLIGHT_REALTIME_PATHS_PATHS_H
#define RUSHLIGHT_REALTIME_PATHS_PATHS_H

#include "gpu_scene/rays/records.h"
#include "realtime/shared.h"

REALTIME_BEGIN

struct PathRules {
  TreeTops tops;
  uvec4 mapped;       // The slots of lights that have reflective shadow maps, or ABSENT.
  uint listed_lamps;  // So many slots are each tried, and are not in the tree.
  uint walks;         // Of the tree, at each surface.
  float emission_scale;
  uint unseen_layers;  // The camera's.
};

// As path_lists.glsl packs them.
SHARED_CONSTANT uint PATH_START_BYTES = 32u;
SHARED_CONSTANT uint PATH_END_BYTES = 16u;

SHARED_END
#endif
