#ifndef RUSHLIGHT_REALTIME_SURFACES_RECORDS_H
#define RUSHLIGHT_REALTIME_SURFACES_RECORDS_H

#include "optics/lens.h"
#include "realtime/view.h"

REALTIME_BEGIN

// How many texels of two words a pixel's ExtraLayers are packed in, in a scene with rare layers: see
// packed_surface.glsl.
SHARED_CONSTANT int RARE_LAYER_TEXELS = 5;

// A camera whose labels are wanted, and what it was in its last frame.
struct LabelView {
  View now;
  View before;
  LensModel lens;
  LensModel lens_before;
};

SHARED_END
#endif
