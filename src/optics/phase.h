// Phase functions, per steradian. `cosine` is between the ways that light travels before and after it scatters.
#ifndef RUSHLIGHT_OPTICS_PHASE_H
#define RUSHLIGHT_OPTICS_PHASE_H

#include "optics/shared.h"

SHARED_BEGIN

SHARED float rayleigh_phase(float cosine) {
  return 3.0f / (16.0f * PI) * (1.0f + cosine * cosine);
}

// Henyey and Greenstein 1941. `g` is the mean cosine: above 0, light goes mostly onwards.
SHARED float henyey_greenstein(float cosine, float g) {
  float spread = 1.0f + g * g - 2.0f * g * cosine;
  return (1.0f - g * g) / (4.0f * PI * spread * sqrt(spread));
}

SHARED_END
#endif
