// Traces a ray through the scene, in any compute shader. Rays hit both sides of a triangle, and pass the holes of
// cut-outs. See transmittance.glsl for the light that passes translucent surfaces.
#ifndef RUSHLIGHT_GPU_SCENE_RAYS_TRACE_GLSL
#define RUSHLIGHT_GPU_SCENE_RAYS_TRACE_GLSL

#ifdef RAY_QUERIES
#include "gpu_scene/rays/hardware/query.glsl"
#else
#include "gpu_scene/rays/intersect.glsl"
#include "gpu_scene/rays/sphere.glsl"

VARIANT(7) int ray_stack_size = 32;  // Enough for the deepest trees, so it is never full.

struct Trees {
  TreeNodesIn nodes;
  QuadsIn triangles;
  WordsIn roots;  // Of each instance: see TOP_TREE_SHIFT.
};

// A bit for each tree of instances that may hold something of a mask.
uint trees_for(TreeTops tops, uint mask) {
  uvec4 bits = mix(uvec4(1u, 2u, 4u, 8u), uvec4(0u), equal(tops.roots, uvec4(ABSENT)));
  return ((mask & (RAY_OPAQUE | RAY_OPAQUE_CASTERS)) != 0u ? bits.x | bits.y : 0u) |
         ((mask & (RAY_TRANSLUCENT | RAY_TRANSLUCENT_CASTERS)) != 0u ? bits.z | bits.w : 0u);
}

uint first_root(TreeTops tops, uint trees) {
  uvec2 roots = (trees & 3u) != 0u ? tops.roots.xy : tops.roots.zw;
  return (trees & -trees & 5u) != 0u ? roots.x : roots.y;
}

// Where a ray is in the trees.
struct Traversal {
  uint entry;  // What it visits next: a node, a leaf, or ABSENT for nothing.
  // A node with children left to visit: its index, and a 4-bit slot for each with its top bit set, nearest lowest.
  uvec2 waiting;
  int top;           // The height of the stack of such nodes.
  int instance_top;  // That height when it entered an instance, or -1 outside.
  uint instance;
  uint root;        // Of the instance's tree.
  uint trees_left;  // The lowest bit is the tree of instances that it is in.
  vec3 origin;      // In the space of the tree.
  vec3 direction;
  vec3 inverse;
};

uvec2 ray_stack[ray_stack_size];

void leave_instance(inout Traversal at, TreeTops tops, Ray ray) {
  at.origin = ray.origin + ((at.trees_left & 3u) != 0u ? tops.origins[0] : tops.origins[1]);
  at.inverse = safe_inverse(ray.direction);
  at.instance_top = -1;
}

void enter_instance(inout Traversal at, World world, Trees trees, TreeTops tops, Ray ray, uint mask, RayHit passed,
                    inout RayHit hit) {
  at.instance = at.entry - TREE_LEAF;
  Instance instance = world.instances.at[at.instance];
  uint word = trees.roots.at[at.instance];
  at.root = word & ROOT_MASK;
  mat3 turned = cofactors(instance.linear);
  float determinant = dot(turned[0], instance.linear[0]);
  bool is_in_this_tree = int(word >> TOP_TREE_SHIFT) == findLSB(at.trees_left);
  at.entry = is_in_this_tree && (instance.flags & mask) != 0u && abs(determinant) > 1e-30 ? at.root : ABSENT;
  if (at.entry == ABSENT) return;
  vec3 origin = (ray.origin - relative_to(instance.position, tops.origin)) * turned / determinant;
  at.direction = ray.direction * turned / determinant;
  if ((ray_features & TREES_HAVE_SPHERES) != 0u && at.root == SPHERE_ROOT) {
    test_sphere(world, at.instance, origin, at.direction, ray, mask, passed, hit);
    at.entry = ABSENT;
    return;
  }
  at.origin = origin;
  at.inverse = safe_inverse(at.direction);
  if (at.waiting.y != 0u) ray_stack[at.top++] = at.waiting;
  at.waiting.y = 0u;
  at.instance_top = at.top;
}

void take_child(inout Traversal at, Trees trees) {
  at.entry = trees.nodes.at[at.waiting.x].children[at.waiting.y & 7u];
  at.waiting.y >>= 4u;
}

// Goes on to the nearest child that the ray enters, if there is one.
void open_node(inout Traversal at, Trees trees, vec2 span) {
  uint slots = children_in_order(trees.nodes, at.entry, at.origin, at.inverse, span);
  if (slots != 0u) {
    if (at.waiting.y != 0u) ray_stack[at.top++] = at.waiting;
    at.waiting = uvec2(at.entry, slots);
  }
  at.entry = ABSENT;
  if (at.waiting.y != 0u) take_child(at, trees);
}

// Goes on to what has been waiting, or to the next tree.
void backtrack(inout Traversal at, Trees trees, TreeTops tops, Ray ray) {
  bool leaves_instance = at.waiting.y == 0u && at.top == at.instance_top;
  if (at.waiting.y == 0u && at.top > 0) at.waiting = ray_stack[--at.top];
  bool leaves_tree = at.waiting.y == 0u;
  if (leaves_tree) {
    at.trees_left &= at.trees_left - 1u;
    at.entry = first_root(tops, at.trees_left);
  } else {
    take_child(at, trees);
  }
  if (leaves_instance || leaves_tree) leave_instance(at, tops, ray);
}

void test_leaf(Traversal at, World world, Trees trees, Ray ray, uint mask, RayHit passed, inout RayHit hit) {
  uint first = (at.entry - TREE_LEAF) / TRIANGLES_IN_LEAF;
  uint last = first + at.entry % TRIANGLES_IN_LEAF;
  mat3x2 shear = shear_along(at.direction, at.inverse);
  vec3 edges = edge_functions(read_tree_triangle(trees.triangles, first), at.origin, shear);
  vec3 last_edges = edge_functions(read_tree_triangle(trees.triangles, last), at.origin, shear);
  for (uint inside = uint(is_inside(edges)) | uint(last != first && is_inside(last_edges)) << 1u; inside != 0u;
       inside &= inside - 1u) {
    if (inside == 2u) edges = last_edges;
    TreeTriangle triangle = read_tree_triangle(trees.triangles, inside == 2u ? last : first);
    vec2 found =
        distance_and_facing(mat3(triangle.first, triangle.second, triangle.third.xyz), at.origin, at.direction);
    if (!(found.x > ray.start && found.x <= hit.order)) continue;
    uint owner = triangle.instance == ABSENT ? at.instance : triangle.instance;
    uint id = world.instances.at[owner].first_id * MESHLET_SIZE + triangle.number;
    uint flags = world.instances.at[owner].flags;
    vec2 uv = edges.yz / (edges.x + edges.y + edges.z);
    RayHit candidate = candidate_hit(id, found.x, uv, found.y < 0.0, owner, flags);
    // A part that has left an assembly has another root.
    bool counts =
        (trees.roots.at[owner] & ROOT_MASK) == at.root && is_better_hit(candidate, flags, ray, mask, passed, hit);
    if (counts && ((flags & MASKED) == 0u || !is_hole(world, owner, triangle.number, uv))) hit = candidate;
  }
}

// The first hit behind `passed`, or with `any_hit` whichever is found first. It counts `steps` down.
RayHit search_trees(World world, Trees trees, TreeTops tops, Ray ray, uint mask, bool any_hit, RayHit passed,
                    inout int steps) {
  RayHit hit = miss_of(ray);
  float start = max(ray.start, passed.t) * (1.0 - MOST_ORDER_SHARE);
  Traversal at = Traversal(ABSENT, uvec2(0u), 0, -1, 0u, 0u, trees_for(tops, mask), vec3(0.0), vec3(0.0), vec3(0.0));
  at.entry = first_root(tops, at.trees_left);
  leave_instance(at, tops, ray);
  // Some thread of a subgroup needs each part of a step anyway, so every thread does as many of them as it can. In
  // nested loops, most would wait for the longest descent.
  for (; at.trees_left != 0u && steps > 0; --steps) {
    if (at.entry >= TREE_LEAF && at.entry != ABSENT && at.instance_top < 0)
      enter_instance(at, world, trees, tops, ray, mask, passed, hit);
    if (at.entry < TREE_LEAF) open_node(at, trees, vec2(start, hit.order));
    if (at.entry >= TREE_LEAF && at.entry != ABSENT && at.instance_top >= 0) {
      test_leaf(at, world, trees, ray, mask, passed, hit);
      at.entry = ABSENT;
    }
    if (any_hit && hit.triangle_id != ABSENT) return hit;
    if (at.entry == ABSENT) backtrack(at, trees, tops, ray);
  }
  if (at.trees_left != 0u) hit.triangle_id = UNFINISHED;
  return hit;
}
#endif

// The closest hit, or with `any_hit` any one. `mask` is some of the RAY_ flags.
RayHit trace_ray(World world, Trees trees, TreeTops tops, Ray ray, uint mask, bool any_hit) {
  int steps = tops.most_steps;
  return search_trees(world, trees, tops, ray, mask, any_hit, NO_HIT, steps);
}

#endif
