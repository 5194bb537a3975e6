// Puts a node's boxes on its grid, for the CPU's builds and the GPU's refits.
#ifndef RUSHLIGHT_GPU_SCENE_RAYS_NODE_PACKING_H
#define RUSHLIGHT_GPU_SCENE_RAYS_NODE_PACKING_H

#include "gpu_scene/rays/records.h"

GPU_SCENE_BEGIN

#ifdef __cplusplus
using glm::floatBitsToUint, glm::uintBitsToFloat;
#endif

// An empty slot's `low` is above its `high`.
struct ChildBoxes {
  vec3 low[TREE_WIDTH];
  vec3 high[TREE_WIDTH];
};

// Every box is widened by this share of its node's largest coordinate, for the rounding in the triangle test, and by
// this share of a cell, for that in the box test.
SHARED_CONSTANT float BOX_MARGIN = 5e-7f;
SHARED_CONSTANT float CELL_MARGIN = 1.0f / 64.0f;

SHARED vec3 cell_of(uvec3 corner) {
  return uintBitsToFloat(corner << 23u);
}

SHARED TreeNode pack_node(SHARED_IN(ChildBoxes) boxes, uint leaves) {
  vec3 low = boxes.low[0];
  vec3 high = boxes.high[0];
  for (uint slot = 1u; slot < TREE_WIDTH; ++slot) {
    low = min(low, boxes.low[slot]);
    high = max(high, boxes.high[slot]);
  }
  float margin = BOX_MARGIN * max_component(max(-low, high)) + 1e-30f;
  // Giving its lowest bits to the cell moves the corner by up to 2^-14 of itself.
  vec3 corner = low - (margin + 6.2e-5f * abs(low) + (high - low) * (CELL_MARGIN / 64.0f));
  uvec3 exponents = (floatBitsToUint((high - corner + (margin + 6.2e-5f * abs(low))) / 254.5f) >> 23u) + 1u;

  TreeNode node;
  node.corner = (floatBitsToUint(corner) & ~511u) | (exponents & 255u);
  node.leaves = leaves;
  corner = uintBitsToFloat(node.corner);
  vec3 per_cell = 1.0f / cell_of(node.corner);
  for (int axis = 0; axis < 3; ++axis) node.planes[axis] = uvec4(0u);
  SHARED_UNROLL for (int slot = 0; slot < int(TREE_WIDTH); ++slot) {
    uvec3 first = uvec3(clamp((boxes.low[slot] - corner - margin) * per_cell - CELL_MARGIN, 0.0f, 255.0f));
    uvec3 last = uvec3(clamp((boxes.high[slot] - corner + margin) * per_cell + (1.0f + CELL_MARGIN), 0.0f, 255.0f));
    for (int axis = 0; axis < 3; ++axis) {
      node.planes[axis][slot / 4] |= first[axis] << uint(8 * (slot % 4));
      node.planes[axis][2 + slot / 4] |= last[axis] << uint(8 * (slot % 4));
    }
  }
  return node;
}

SHARED_END
#endif
