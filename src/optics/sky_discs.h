// The discs of the sun and the moon, as the camera sees them in a clear sky. They light nothing: their lights do that.
#ifndef RUSHLIGHT_OPTICS_SKY_DISCS_H
#define RUSHLIGHT_OPTICS_SKY_DISCS_H

#include "optics/shared.h"

SHARED_BEGIN

SHARED_CONSTANT uint MOST_SKY_DISCS = 4u;

struct SkyDisc {
  vec3 direction;  // Unit; towards it.
  float radius;    // The chord from that to its rim.
  vec3 luminance;
};

struct SkyDiscs {
  uint count;
  vec3 up;
  SkyDisc at[MOST_SKY_DISCS];
};

// The cd/m² that they add along a direction of any length.
SHARED vec3 disc_luminance(SHARED_IN(SkyDiscs) discs, vec3 direction) {
  const float limb_share = 0.15f;
  vec3 sum = vec3(0.0f);
  if (discs.count == 0u || dot(direction, discs.up) < 0.0f) return sum;
  SHARED_UNROLL for (uint index = 0u; index < MOST_SKY_DISCS; ++index) {
    SkyDisc disc = discs.at[index];
    float inside = disc.radius - length(normalize(direction) - disc.direction);
    if (inside > 0.0f) sum += disc.luminance * square(min(inside / (limb_share * disc.radius), 1.0f));
  }
  return sum;
}

SHARED_END
#endif
