// The GPU's 8-wide trees (after Ylitie et al. 2017, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide
// BVHs"). Nodes and leaves are records of 64 bytes in one heap, and a node's children are a block of eight records.
#ifndef RUSHLIGHT_GPU_SCENE_RAYS_RECORDS_H
#define RUSHLIGHT_GPU_SCENE_RAYS_RECORDS_H

#include "gpu_scene/records.h"

GPU_SCENE_BEGIN

SHARED_CONSTANT uint TREE_WIDTH = 8u;
// 4 GiB: NVIDIA's driver counts a buffer's bytes in 32 bits.
SHARED_CONSTANT uint MOST_TREE_BLOCKS = 1u << 23u;

// Some records of one block are a word: the block's number times 256, and a bit for each.
SHARED_CONSTANT uint RECORD_BITS = 255u;

// Bit k of a child's slot is set if it lies towards the high end of axis k, so a ray's signs put the children in order.
struct TreeNode {
  // The corner of a grid, as the bits of floats. The lowest nine of each are also the sign and exponent of its cell.
  uvec3 corner;
  uint leaves;      // The block of its children, and those that are no nodes. An empty slot counts as a leaf.
  uvec4 planes[3];  // For each axis: a byte for each child's minimum in the grid, then for its maximum.
};
SHARED_SIZE(TreeNode, 64)

// The triangles (0, 1, 2) and (3, 2, 1). If there is only the first, corner 3 repeats corner 1. The corners are the
// mesh's own numbers, so that triangles agree exactly on those that they share. All zeros is a leaf that no ray hits.
struct TreeLeaf {
  vec3 corners[4];
  uvec2 numbers;  // Each triangle's id, less its instance's first.
  uint turns;     // Two bits for each: which of its corners in the mesh comes first here.
  uint instance;  // In an assembly's tree. Otherwise ABSENT.
};
SHARED_SIZE(TreeLeaf, 64)

// A ray's mask is any of these together.
SHARED_CONSTANT uint RAY_OPAQUE = OPAQUE;
SHARED_CONSTANT uint RAY_TRANSLUCENT = TRANSLUCENT;
SHARED_CONSTANT uint RAY_OPAQUE_CASTERS = STATIC_CASTER | DYNAMIC_CASTER;
SHARED_CONSTANT uint RAY_TRANSLUCENT_CASTERS = TINT_CASTER;
SHARED_CONSTANT uvec4 RAY_KINDS = uvec4(RAY_OPAQUE, RAY_TRANSLUCENT, RAY_OPAQUE_CASTERS, RAY_TRANSLUCENT_CASTERS);
// With any of those: it passes the backs of faces that are not DOUBLE_SIDED.
SHARED_CONSTANT uint RAY_SKIPS_BACKS = 1u << 31u;

// What a scene needs of the search. The rest is compiled out.
SHARED_CONSTANT uint TREES_HAVE_SPHERES = 1u;
SHARED_CONSTANT uint TREES_HAVE_CUTOUTS = 2u;
SHARED_CONSTANT uint TREES_HAVE_INSTANCES = 4u;
// A step opens two nodes, since rays meet two or three for each leaf. That gives more rays a second, but the longest
// take longer, and a real-time frame waits for those.
SHARED_CONSTANT uint TREES_TAKE_TWO_NODES = 8u;

// There are four trees of instances: the opaque ones that have long stood still, those that have lately changed, and
// the same two of the translucent ones. An instance's word has the tree that it is in, and below that its own root.
SHARED_CONSTANT uint TOP_TREE_SHIFT = 30u;
SHARED_CONSTANT uint ROOT_MASK = (1u << TOP_TREE_SHIFT) - 1u;
SHARED_CONSTANT uint SPHERE_ROOT = ROOT_MASK - 1u;  // An exact sphere has no tree.

// Rays pass an instance whose transform has a smaller one.
SHARED_CONSTANT float LEAST_DETERMINANT = 1e-30f;

// The trees that a ray starts in. Without TREES_HAVE_INSTANCES, they are up to eight assemblies with one transform.
struct TreeTops {
  uvec4 trees_by_kind;  // For each of RAY_KINDS, a bit for each tree that it enters.
  uvec4 roots;  // Blocks, each with a root as its first record. For assemblies, the first holds all their roots.
  // A tree of instances has no records for its leaves, but a list of their slots in the heap. This plus a record's
  // number is its word there.
  uvec4 leaves;
  vec3 origins[2];    // Where rays count from, in the spaces of the opaque and of the translucent trees.
  mat3 to_trees;      // Turns the world's axes to those of the assemblies.
  FarPoint origin;    // Where rays count from, in the world.
  int most_steps;     // After these a ray is left unfinished.
  uint most_batches;  // That a subgroup takes of a stream, each of a ray for every thread.
};

SHARED_CONSTANT uint REFIT_GROUP_SIZE = 64u;

// Some nodes of one level of a posed instance's tree.
struct RefitJob {
  uint instance;
  uint root;
  uint list;  // The word of the heap from which on their records are listed.
  uint count;
};

SHARED_END
#endif
