// Billboards as the GPU holds them: a record for each set, and its arrays in a heap of floats.
#ifndef RUSHLIGHT_GPU_SCENE_BILLBOARDS_RECORDS_H
#define RUSHLIGHT_GPU_SCENE_BILLBOARDS_RECORDS_H

#include "gpu_scene/assets/texture_ref.h"

GPU_SCENE_BEGIN

struct BillboardSet {
  uint first;  // Billboards are numbered through all sets.
  FarPoint origin;
  // The places of its arrays, or ABSENT.
  uint positions;
  uint sizes;
  uint colors;
  uint opacities;
  uint emissions;
  uint rotations;
  uint stretches;
  uint frames;
  // As in Billboards.
  TextureRef image;  // Of size 0 if there is none.
  uint is_additive;
  float size;
  vec3 color;
  float opacity;
  vec3 emission;
  float softness;
  uvec2 sheet;  // Its columns and rows.
  uint layers;
};

// What billboards turn to face.
struct BillboardEye {
  FarPoint origin;  // That positions count from.
  vec3 position;
  vec3 up;
  vec3 forward;  // Zero unless it is orthographic.
  uint unseen_layers;
  uint set_count;
};

SHARED_END

#endif
