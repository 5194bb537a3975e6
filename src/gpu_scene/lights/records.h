// Lights as the GPU holds them. A lamp is any light that has a position; a sun is a directional light.
#ifndef RUSHLIGHT_GPU_SCENE_LIGHTS_RECORDS_H
#define RUSHLIGHT_GPU_SCENE_LIGHTS_RECORDS_H

#include "gpu_scene/shared.h"

GPU_SCENE_BEGIN

// As LightKind has them.
SHARED_CONSTANT uint LAMP_SPOT = 1u;
SHARED_CONSTANT uint LAMP_SPHERE = 3u;
SHARED_CONSTANT uint LAMP_RECTANGLE = 4u;

// Stands for no range. Its square is still a float.
SHARED_CONSTANT float BOUNDLESS = 1e18f;

struct Lamp {
  vec3 direction;
  float cos_outer;
  float cone_scale;
  float radius;
  vec2 half_size;
  FarPoint position;
  float range;  // 0 in a slot that holds no lamp, or a dark one.
  uint kind;
  vec3 strength;
  uint up;       // pack_direction().
  uint pattern;  // A place in the heap of patterns, or ABSENT.
  float pattern_scale;
  uint casts_shadows;
  uint id;  // In the `id` buffer.
};
SHARED_SIZE(Lamp, 96)

// What every pixel in reach reads of a lamp, as it is in this frame.
struct PlacedLamp {
  vec3 position;
  float inverse_range_squared;
  vec3 strength;
  uint kind;
};

struct Sun {
  vec3 to_light;
  vec3 strength;
  uint slot;  // In the scene.
  uint casts_shadows;
};

SHARED_END
#endif
