#ifndef RUSHLIGHT_REALTIME_SURFACES_RECORDS_H
#define RUSHLIGHT_REALTIME_SURFACES_RECORDS_H

#include "realtime/shared.h"

REALTIME_BEGIN

// How many texels of two words a pixel's ExtraLayers are packed in, in a scene with rare layers: see
// packed_surface.glsl.
SHARED_CONSTANT int RARE_LAYER_TEXELS = 5;

SHARED_END
#endif
