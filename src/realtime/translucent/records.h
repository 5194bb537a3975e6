#ifndef RUSHLIGHT_REALTIME_TRANSLUCENT_RECORDS_H
#define RUSHLIGHT_REALTIME_TRANSLUCENT_RECORDS_H

#include "realtime/shared.h"

REALTIME_BEGIN

// A pixel has a shadow ray for each of these, however many layers it has. The last two are for lamps.
SHARED_CONSTANT uint HIGHLIGHT_RAY = 0u;
SHARED_CONSTANT uint SUN_RAY = 1u;
SHARED_CONSTANT uint FIRST_LAMP_RAY = 2u;
SHARED_CONSTANT uint RAYS_FOR_LAYERS = 4u;

// One of the passes in which a frame samples the traced lights, on some of its rows.
struct LayerPass {
  uint number;
  uint count;
  int first_row;
  int rows;
  uint has_shadows;
};

SHARED_END
#endif
