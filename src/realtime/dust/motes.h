#ifndef RUSHLIGHT_REALTIME_DUST_MOTES_H
#define RUSHLIGHT_REALTIME_DUST_MOTES_H

#include "realtime/shared.h"

REALTIME_BEGIN

SHARED_CONSTANT float DUST_BOX = 10.0f;  // Metres. Its copies tile the world, and the camera is in the middle of one.
SHARED_CONSTANT float DUST_PERIOD = 600.0f;  // Seconds, in which every mote's swaying comes round.

// Motes add up as whole numbers, in any order: this many for white.
SHARED_CONSTANT float DUST_STEPS = 65536.0f;

SHARED_CONSTANT uint TRACED_MOTES_IN_GROUP = 8u;

// The motes at one moment. Both `drift` and `phase` are in turns.
struct Dust {
  vec3 drift;
  float phase;
  uint count;
};

SHARED_END
#endif
