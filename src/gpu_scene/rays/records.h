// The ray tracer's 8-wide trees, packed for the GPU: a node is one cache line (after Ylitie et al. 2017).
#ifndef RUSHLIGHT_GPU_SCENE_RAYS_RECORDS_H
#define RUSHLIGHT_GPU_SCENE_RAYS_RECORDS_H

#include "gpu_scene/records.h"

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

// The corners are the mesh's own numbers, so that triangles agree exactly on those that they share.
struct TreeTriangle {
  vec3 first;
  uint number;  // Its id, less its instance's first.
  vec3 second;
  uint instance;  // In an assembly's tree. Otherwise ABSENT.
  vec4 third;
};

// A ray's mask is any of these together.
SHARED_CONSTANT uint RAY_OPAQUE = OPAQUE;
SHARED_CONSTANT uint RAY_TRANSLUCENT = TRANSLUCENT;
SHARED_CONSTANT uint RAY_OPAQUE_CASTERS = STATIC_CASTER | DYNAMIC_CASTER;
SHARED_CONSTANT uint RAY_TRANSLUCENT_CASTERS = TINT_CASTER;
// With any of those: it passes the backs of faces that are not DOUBLE_SIDED.
SHARED_CONSTANT uint RAY_SKIPS_BACKS = 1u << 31u;

// What a scene needs of the search. The rest is compiled out.
SHARED_CONSTANT uint TREES_HAVE_SPHERES = 1u;

// There are four trees of instances: the opaque ones that have long stood still, those that have lately changed, and
// the same two of the translucent ones. An instance's word has the tree that it is in, and below that its own root.
SHARED_CONSTANT uint TOP_TREE_SHIFT = 30u;
SHARED_CONSTANT uint ROOT_MASK = (1u << TOP_TREE_SHIFT) - 1u;
SHARED_CONSTANT uint SPHERE_ROOT = ROOT_MASK - 1u;  // An exact sphere has no tree.

struct TreeTops {
  uvec4 roots;      // Or ABSENT.
  vec3 origins[2];  // Where rays count from, in the spaces of the opaque and of the translucent trees.
  FarPoint origin;  // The same point in the world.
  int most_steps;   // After these a ray is left unfinished.
};

SHARED_END
#endif
