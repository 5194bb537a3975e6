// How punctual lights fall off, as KHR_lights_punctual recommends.
#ifndef RUSHLIGHT_OPTICS_LIGHTS_H
#define RUSHLIGHT_OPTICS_LIGHTS_H

#include "optics/shared.h"

SHARED_BEGIN

// A micrometre: it keeps light finite on a surface that touches it, and leaves scenes of any real scale alone.
SHARED_CONSTANT float MIN_DISTANCE_SQUARED = 1e-12f;

// Fades a light to zero at its range. `inverse_range_squared` is 0 for a light with no range.
SHARED float range_window(float distance_squared, float inverse_range_squared) {
  float x = distance_squared * inverse_range_squared;
  return saturate(1.0f - x * x);
}

SHARED float distance_falloff(float distance_squared, float inverse_range_squared) {
  return range_window(distance_squared, inverse_range_squared) / max(distance_squared, MIN_DISTANCE_SQUARED);
}

// What cone_falloff() takes for a spot light's angles. Equal angles give a hard edge.
SHARED float cone_scale(float cos_inner, float cos_outer) {
  return 1.0f / max(cos_inner - cos_outer, 1e-6f);
}

// The squared ramp between a spot light's cones. `cos_angle` is to the light's axis.
SHARED float cone_falloff(float cos_angle, float cos_outer, float scale) {
  return square(saturate((cos_angle - cos_outer) * scale));
}

SHARED_END
#endif
