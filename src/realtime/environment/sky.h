#ifndef RUSHLIGHT_REALTIME_ENVIRONMENT_SKY_H
#define RUSHLIGHT_REALTIME_ENVIRONMENT_SKY_H

#include "realtime/shared.h"

REALTIME_BEGIN

// An Environment (view/environment.hpp) without its images.
struct SkyFactors {
  vec3 scale;
  uint has_map;
  vec4 backdrop;
  uint has_backdrop;
};

SHARED_END
#endif
