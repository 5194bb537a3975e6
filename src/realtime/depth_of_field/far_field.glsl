// The far field is the light weighted by its blur, so that in a pyramid what is sharp does not bleed into what is
// behind it.
#ifndef RUSHLIGHT_REALTIME_DEPTH_OF_FIELD_FAR_FIELD_GLSL
#define RUSHLIGHT_REALTIME_DEPTH_OF_FIELD_FAR_FIELD_GLSL

#include "optics/sampling.h"

// An edge with a smaller radius keeps its anti-aliasing. A softer one takes the pixels that it partly covers.
const float SOFT_EDGE_RADIUS = 2.0;

float far_weight(float radius, int tile_side) {
  return square(clamp(4.0 * radius / float(tile_side), 1e-3, 1.0));
}

#endif
