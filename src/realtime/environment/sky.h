#ifndef RUSHLIGHT_REALTIME_ENVIRONMENT_SKY_H
#define RUSHLIGHT_REALTIME_ENVIRONMENT_SKY_H

#include "optics/sky_discs.h"
#include "realtime/shared.h"

REALTIME_BEGIN

// An Environment (view/environment.hpp) without its images.
struct SkyFactors {
  vec3 scale;
  uint has_map;
  float path_roughness;  // Rough paths read the glossy cube this blurred.
  vec4 backdrop;
  uint has_backdrop;
  uint is_metered;
  SkyDiscs discs;
};

// The glossy cube's levels run from a mirror to roughness 1, closer together at the smooth end.
SHARED_CONSTANT float LAST_GLOSSY_LEVEL = 5.0f;

SHARED float level_for_roughness(float roughness) {
  return LAST_GLOSSY_LEVEL * roughness * (2.0f - roughness);
}

// A bright part of the map is in the glossy cube's levels below this one. From it up, its light gives its highlight:
// there a lobe is about as wide as the part, and hides its shape. `radius` is the light's, at a distance of 1.
SHARED int first_level_without(float radius) {
  return int(clamp(floor(level_for_roughness(min(sqrt(radius), 1.0f)) + 0.75f), 1.0f, 4.0f));
}

SHARED_END
#endif
