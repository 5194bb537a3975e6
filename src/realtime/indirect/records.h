// Some pixels follow one path in each frame, which serves both their diffuse and their rough glossy lobes.
#ifndef RUSHLIGHT_REALTIME_INDIRECT_RECORDS_H
#define RUSHLIGHT_REALTIME_INDIRECT_RECORDS_H

#include "realtime/shared.h"

REALTIME_BEGIN

// One path for each block of pixels.
struct RayGrid {
  ivec2 size;
  ivec2 block;  // 2x1 or 2x2.
  uint pass;    // It counts them from the last still.
  uint gathers_gloss;
};

// A tile is a square of so many paths. It has a guide with a bin for each of them.
SHARED_CONSTANT int TILE_RAYS = 16;
SHARED_CONSTANT uint GUIDE_BINS = 256u;
SHARED_CONSTANT uint TALLY_BYTES = 64u;

SHARED_END
#endif
