// The shape of the light tree, as the CPU hands it to the GPU. Nodes 2n and 2n + 1 are siblings, and are pair n.
#ifndef RUSHLIGHT_GPU_SCENE_LIGHTS_LIGHT_TREE_RECORDS_H
#define RUSHLIGHT_GPU_SCENE_LIGHTS_LIGHT_TREE_RECORDS_H

#include "gpu_scene/shared.h"

GPU_SCENE_BEGIN

SHARED_CONSTANT uint LIGHT_TREE_DEPTH = 30u;  // The most steps from the root to a leaf.
SHARED_CONSTANT uint EMITTER_NODE_BYTES = 64u;
SHARED_CONSTANT uint EMITTER_CORNER_BYTES = 48u;
SHARED_CONSTANT uint EMITTER_HISTORY_BYTES = 32u;

// EmitterLeaf.part is one of these, or FIRST_TRIANGLE_LEAF plus a triangle's id less the first of its instance.
SHARED_CONSTANT uint NO_LEAF = 0u;  // An inner node, or one that is not in use.
SHARED_CONSTANT uint LAMP_LEAF = 1u;
SHARED_CONSTANT uint FIRST_TRIANGLE_LEAF = 2u;

// For each node.
struct EmitterLeaf {
  uint slot;  // Of a lamp or an instance.
  uint part;
};

// For each pair.
struct EmitterPair {
  uint parent;           // A node.
  uint placed_in_frame;  // When it came to hang there.
};

SHARED_END
#endif
