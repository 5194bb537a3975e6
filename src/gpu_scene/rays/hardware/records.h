// What shaders know of the driver's acceleration structures.
#ifndef RUSHLIGHT_GPU_SCENE_RAYS_HARDWARE_RECORDS_H
#define RUSHLIGHT_GPU_SCENE_RAYS_HARDWARE_RECORDS_H

#include "gpu_scene/rays/records.h"

GPU_SCENE_BEGIN

// The structure of all instances that stop rays. Each has its slot for a custom index.
struct TopStructure {
  uvec2 address;
  FarPoint origin;
};

// An instance's own.
struct BottomStructure {
  uvec2 address;        // 0 if it stops no rays.
  uint first_triangle;  // In the lists of indices and numbers. ABSENT for an exact sphere.
};

// A meshlet whose triangles are to be listed.
struct ListedMeshlet {
  uint meshlet;
  uint first_triangle;
  uint first_number;
};

// The flags that a ray's mask can name. They fit the eight bits of an instance's mask.
SHARED_CONSTANT uint MASK_FLAGS = OPAQUE | TRANSLUCENT | STATIC_CASTER | DYNAMIC_CASTER | TINT_CASTER;

SHARED_END
#endif
