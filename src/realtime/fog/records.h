// Fog as the GPU holds it.
#ifndef RUSHLIGHT_REALTIME_FOG_RECORDS_H
#define RUSHLIGHT_REALTIME_FOG_RECORDS_H

#include "realtime/shared.h"

REALTIME_BEGIN

// As WorldFog::Round has them.
SHARED_CONSTANT uint FOG_BALL = 1u;
SHARED_CONSTANT uint FOG_CONE = 2u;

// The first is the fog of the settings, which has no shape. The rest are volumes.
struct Medium {
  vec3 albedo;
  float density;
  float anisotropy;
  mat3 to_own_space;
  vec3 camera;  // In its own space.
  uint first_face;
  uint face_count;
  uint round;
};

struct FogHeader {
  uint medium_count;  // 0 if there is no fog.
  float height;       // Above the camera.
  float falloff;
  float distance;
  int cell;  // Scattering is found for one pixel in each square of this side.
};

SHARED_END
#endif
