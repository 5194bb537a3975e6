// The ray tracer's 8-wide trees, packed for the GPU: a node is one cache line (after Ylitie et al. 2017).
#ifndef RUSHLIGHT_GPU_SCENE_RAYS_RECORDS_H
#define RUSHLIGHT_GPU_SCENE_RAYS_RECORDS_H

#include "gpu_scene/shared.h"

GPU_SCENE_BEGIN

// Marks a child as a leaf. The rest is an instance's slot, or a first triangle times 2 plus how many follow it.
SHARED_CONSTANT uint TREE_LEAF = 0x80000000u;
SHARED_CONSTANT uint TRIANGLES_IN_LEAF = 2u;

struct TreeNode {
  vec4 corner;       // Its fourth part, like that of `step`, is padding.
  vec4 step;         // A plane lies at `corner + step * byte`.
  uvec4 planes[3];   // For each axis: a byte for each child's minimum, then for its maximum.
  uint children[8];  // Here they arrive in the cache with their neighbours, which are read first.
  uvec4 orders;  // For rays that go up along z, by their signs in x and y: three bits for each child, from the back.
};
SHARED_SIZE(TreeNode, 128)

struct TreeTriangle {
  vec3 corner;
  uint number;  // Its id, less its instance's first.
  vec3 edge1;
  uint instance;  // In an assembly's tree. Otherwise ABSENT.
  vec4 edge2;
};

// Two trees of instances: those that have long stood still, and those that have lately changed.
struct TreeTops {
  uvec2 roots;     // Or ABSENT.
  vec3 camera;     // In their space.
  int most_steps;  // After these a ray gives up. A few that skim along walls would keep the whole GPU waiting.
};

SHARED_END
#endif
