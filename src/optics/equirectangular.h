// Environment maps. The top row is +Y, the middle of the image looks along -Z, and +X is to its right.
#ifndef RUSHLIGHT_OPTICS_EQUIRECTANGULAR_H
#define RUSHLIGHT_OPTICS_EQUIRECTANGULAR_H

#include "optics/shared.h"

SHARED_BEGIN

SHARED vec2 direction_to_equirectangular(vec3 direction) {
  float level = length(vec2(direction.x, direction.z));
  float azimuth = level > 0.0f ? atan(direction.x, -direction.z) : 0.0f;
  return vec2(0.5f + azimuth / (2.0f * PI), atan(level, direction.y) / PI);
}

SHARED vec3 equirectangular_to_direction(vec2 uv) {
  float azimuth = (uv.x - 0.5f) * 2.0f * PI;
  float level = sin(uv.y * PI);
  return vec3(level * sin(azimuth), cos(uv.y * PI), -level * cos(azimuth));
}

SHARED_END
#endif
