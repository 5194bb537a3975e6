// A volume of fog, as the GPU holds it.
#ifndef RUSHLIGHT_GPU_SCENE_FOG_RECORDS_H
#define RUSHLIGHT_GPU_SCENE_FOG_RECORDS_H

#include "gpu_scene/shared.h"

GPU_SCENE_BEGIN

struct Medium {
  vec3 albedo;
  float density;
  float anisotropy;
  mat3 to_own_space;
  vec3 origin;  // What the frame counts from, in its own space.
  uint first_face;
  uint face_count;
  uint round;
  float softness;
};

SHARED_END

#endif
