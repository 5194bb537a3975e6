// Phase functions, per steradian. `cosine` is between the ways that light travels before and after it scatters.
#ifndef RUSHLIGHT_OPTICS_PHASE_H
#define RUSHLIGHT_OPTICS_PHASE_H

#include "optics/sampling.h"

SHARED_BEGIN

SHARED float rayleigh_phase(float cosine) {
  return 3.0f / (16.0f * PI) * (1.0f + cosine * cosine);
}

// Henyey and Greenstein 1941. `g` is the mean cosine: above 0, light goes mostly onwards.
SHARED float henyey_greenstein(float cosine, float g) {
  float spread = 1.0f + g * g - 2.0f * g * cosine;
  return (1.0f - g * g) / (4.0f * PI * spread * sqrt(spread));
}

// A direction about +Z whose pdf is henyey_greenstein(z, g).
SHARED vec3 sample_henyey_greenstein(vec2 u, float g) {
  // This form of the inverse stays exact near g = 0.
  real even = 2.0 * u.x - 1.0;
  real spread = 1.0 + g * even;
  real z = ((even + g) * spread + g * (1.0 - even * even) * (1.0 - real(g) * g) / 2.0) / (spread * spread);
  return vec3(on_circle(u.y) * float(sqrt(max(1.0 - z * z, 0.0))), z);
}

SHARED_END
#endif
