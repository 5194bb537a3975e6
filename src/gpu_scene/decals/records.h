// Decals as the GPU holds them, with a k-d tree that lists those which may reach a point.
#ifndef RUSHLIGHT_GPU_SCENE_DECALS_RECORDS_H
#define RUSHLIGHT_GPU_SCENE_DECALS_RECORDS_H

#include "gpu_scene/shared.h"

GPU_SCENE_BEGIN

struct PlacedDecal {
  FarPoint position;
  mat3 axes;       // Its right, its up and its normal.
  vec3 half_size;  // Along those.
  uint material;
  uint unseen_layers;
};

// The decals follow it, from the lowest to the one on top.
struct DecalsHeader {
  FarPoint origin;  // Of the tree.
  vec3 half_size;   // Of the box round them all.
};

// The tree is pairs of words, with its root first. The first word of each is a place in it times 4, plus an axis.
// An inner node has the place of its two children, and the bits of the plane that parts them. A leaf has this for an
// axis, and the place and the length of its list, whose pairs start with the numbers of its decals, in order.
SHARED_CONSTANT uint DECAL_LEAF = 3u;

SHARED_END

#endif
