// Lights as the GPU holds them. A lamp is any light that has a position; a sun is a directional light.
#ifndef RUSHLIGHT_GPU_SCENE_LIGHTS_RECORDS_H
#define RUSHLIGHT_GPU_SCENE_LIGHTS_RECORDS_H

#include "gpu_scene/shared.h"
#include "optics/lights.h"

GPU_SCENE_BEGIN

// Stands for no range. Its square is still a float.
SHARED_CONSTANT float BOUNDLESS = 1e18f;

struct Lamp {
  LightSource source;  // Before `lights.scale`.
  uint pattern;        // A place in the heap of patterns, or ABSENT.
  FarPoint position;
  float range;  // 0 in a slot that holds no lamp, or a dark one.
};
SHARED_SIZE(Lamp, 112)

// Takes the place of a whole Lamp on the way to the GPU, if nothing else of it has changed.
struct LampMove {
  uint slot;
  FarPoint position;
};
SHARED_SIZE(LampMove, 28)

// What every pixel in reach reads of a lamp, as it is in this frame.
struct PlacedLamp {
  vec3 position;
  float inverse_range_squared;
  vec3 strength;
  uint kind;
};

struct Sun {
  LightSource source;
  uint slot;  // In the scene, or ABSENT for a bright part of the environment.
};
SHARED_SIZE(Sun, 84)

SHARED_END
#endif
