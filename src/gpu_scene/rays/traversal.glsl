// A ray's way through the trees, step by step. trace.glsl and stream.glsl have the loops.
#ifndef RUSHLIGHT_GPU_SCENE_RAYS_TRAVERSAL_GLSL
#define RUSHLIGHT_GPU_SCENE_RAYS_TRAVERSAL_GLSL

#include "gpu_scene/rays/intersect.glsl"
#include "gpu_scene/rays/sphere.glsl"

VARIANT(7) int ray_stack_size = 32;  // Enough for the deepest trees, so it is never full.

const bool HAS_INSTANCES = (ray_features & TREES_HAVE_INSTANCES) != 0u;

struct Trees {
  QuadsIn nodes;  // And leaves: the heap of records.
  WordsIn roots;  // Of each instance: see TOP_TREE_SHIFT.
};

struct Traversal {
  Children next;      // What it visits next. If there are no nodes here, none wait in the tree that it is in.
  uint later_leaves;  // Those that it found while it still had others to test.
  bool skips_first;   // The first triangle of the next leaf is done.
  int top;            // The height of the stack of other nodes that wait.
  uint trees_left;    // Of instances. The lowest bit is the one that it is in.
  int instance_top;   // The stack's height when it entered an instance, or -1 outside.
  uint instance;
  uint root;  // Of the instance's tree.
  // In the space of the tree.
  vec3 origin;
  vec3 direction;
  vec3 inverse;
  mat3x2 shear;
  uvec3 first_slots;  // For each axis, the bits of the slots that come first.
  Span span;
};

uint ray_stack[ray_stack_size];

void push(inout Traversal at, uint word) {
  ray_stack[at.top++] = word;
}

uint pop(inout Traversal at) {
  return ray_stack[--at.top];
}

bool has_records(uint word) {
  return (word & RECORD_BITS) != 0u;
}

// The bit of the record that the ray should visit first.
uint first_of(uint word, uvec3 first_slots) {
  uint bits = word & RECORD_BITS;
  [[unroll]] for (int axis = 0; axis < 3; ++axis) {
    uint first = bits & first_slots[axis];
    bits = first != 0u ? first : bits;
  }
  return bits;
}

uint record_of(uint word, uint bit) {
  return (word >> 8u) * TREE_WIDTH + uint(findMSB(bit));
}

Children root_alone(uint block) {
  return Children(block << 8u | 1u, 0u);
}

// The part that belongs to the top tree that the ray is in.
uint of_top_tree(Traversal at, uvec4 values) {
  uvec2 two = (at.trees_left & 3u) != 0u ? values.xy : values.zw;
  return (at.trees_left & -at.trees_left & 5u) != 0u ? two.x : two.y;
}

// A ray that takes any hit starts at the far end. It is sure to be in the boxes round its own start, but seldom hits
// what they hold, so this saves a third of its steps.
void aim(inout Traversal at, vec3 origin, vec3 direction, bool any_hit) {
  at.origin = origin;
  at.inverse = safe_inverse(direction);
  at.first_slots = uvec3(0x55u, 0x33u, 0x0fu) ^ uvec3(floatBitsToInt(any_hit ? -at.inverse : at.inverse) >> 31);
}

void aim_at_triangles(inout Traversal at, vec3 origin, vec3 direction, bool any_hit) {
  aim(at, origin, direction, any_hit);
  at.direction = direction;
  at.shear = shear_along(direction, at.inverse);
}

void aim_at_instances(inout Traversal at, TreeTops tops, Ray ray, bool any_hit) {
  aim(at, ray.origin + ((at.trees_left & 3u) != 0u ? tops.origins[0] : tops.origins[1]), ray.direction, any_hit);
  at.instance_top = -1;
}

Traversal start_traversal(TreeTops tops, Ray ray, uint mask, bool any_hit, RayHit passed, RayHit hit) {
  uvec4 bits = mix(tops.trees_by_kind, uvec4(0u), equal(RAY_KINDS & mask, uvec4(0u)));
  uint trees = bits.x | bits.y | bits.z | bits.w;
  Traversal at;
  at.skips_first = false;
  at.later_leaves = 0u;
  at.top = 0;
  at.span = span_of(passed.t * (1.0 - MOST_ORDER_SHARE), hit.order);
  if (HAS_INSTANCES) {
    at.trees_left = trees;
    at.next = trees != 0u ? root_alone(of_top_tree(at, tops.roots)) : Children(0u, 0u);
    aim_at_instances(at, tops, ray, any_hit);
  } else {
    // Opaque trees come first, as among instances, so that any hit is a translucent one only if no other is there.
    uint opaque = trees & tops.trees_by_kind.x;
    at.next = Children(tops.roots.x << 8u | (opaque != 0u ? opaque : trees), 0u);
    if (opaque != 0u && opaque != trees) push(at, tops.roots.x << 8u | trees ^ opaque);
    aim_at_triangles(at, tops.to_trees * (ray.origin + tops.origins[0]), tops.to_trees * ray.direction, any_hit);
  }
  return at;
}

bool is_done(Traversal at) {
  return !has_records(at.next.nodes | at.next.leaves);
}

bool is_among_instances(Traversal at) {
  return HAS_INSTANCES && at.instance_top < 0;
}

bool is_at_instance(Traversal at) {
  return is_among_instances(at) && has_records(at.next.leaves);
}

// It goes on through the nodes while triangles wait, so that more threads have some to test at once.
bool is_at_node(Traversal at) {
  return has_records(at.next.nodes) && !has_records(is_among_instances(at) ? at.next.leaves : at.later_leaves);
}

bool is_at_leaf(Traversal at) {
  return !is_among_instances(at) && has_records(at.next.leaves);
}

void enter_instance(inout Traversal at, World world, Trees trees, TreeTops tops, Ray ray, uint mask, bool any_hit,
                    RayHit passed, inout RayHit hit) {
  uint bit = first_of(at.next.leaves, at.first_slots);
  at.instance = WordsIn(trees.nodes).at[of_top_tree(at, tops.leaves) + record_of(at.next.leaves, bit)];
  at.next.leaves ^= bit;
  if (at.instance == ABSENT) return;
  Instance instance = world.instances.at[at.instance];
  uint word = trees.roots.at[at.instance];
  at.root = word & ROOT_MASK;
  mat3 turned = cofactors(instance.linear);
  float determinant = dot(turned[0], instance.linear[0]);
  bool is_in_this_tree = int(word >> TOP_TREE_SHIFT) == findLSB(at.trees_left);
  if (!(is_in_this_tree && (instance.flags & mask) != 0u && abs(determinant) > LEAST_DETERMINANT)) return;
  vec3 origin = (ray.origin - relative_to(instance.position, tops.origin)) * turned / determinant;
  vec3 direction = ray.direction * turned / determinant;
  if ((ray_features & TREES_HAVE_SPHERES) != 0u && at.root == SPHERE_ROOT) {
    test_sphere(world, at.instance, origin, direction, ray, mask, passed, hit);
    at.span = span_of(at.span.start, hit.order);
    return;
  }
  aim_at_triangles(at, origin, direction, any_hit);
  push(at, at.next.nodes);
  push(at, at.next.leaves);
  at.instance_top = at.top;
  at.next = root_alone(at.root);
}

void open_node(inout Traversal at, Trees trees) {
  uint bit = first_of(at.next.nodes, at.first_slots);
  uint rest = at.next.nodes ^ bit;
  Children found = children_hit(trees.nodes, record_of(rest, bit), at.origin, at.inverse, at.span);
  bool descends = has_records(found.nodes);
  if (descends && has_records(rest)) push(at, rest);
  at.next.nodes = descends ? found.nodes : rest;
  if (!has_records(at.next.nodes) && at.top > (HAS_INSTANCES ? max(at.instance_top, 0) : 0)) at.next.nodes = pop(at);
  bool has_leaves = has_records(at.next.leaves);
  at.later_leaves = has_leaves ? found.leaves : 0u;
  at.next.leaves = has_leaves ? at.next.leaves : found.leaves;
}

// It follows up one triangle at most. If the ray's line passes through both, the leaf stays for another step.
void test_leaf(inout Traversal at, World world, Trees trees, Ray ray, uint mask, RayHit passed, inout RayHit hit) {
  uint bit = first_of(at.next.leaves, at.first_slots);
  uint leaf = record_of(at.next.leaves, bit);
  mat4x3 corners = read_corners(trees.nodes, leaf);
  mat2x3 edges = edge_functions(corners, at.origin, at.shear);
  bool in_first = at.skips_first ? false : is_inside(edges[0]);
  bool in_second = is_inside(edges[1]);
  at.skips_first = in_first && in_second;
  at.next.leaves ^= at.skips_first ? 0u : bit;
  if (!has_records(at.next.leaves)) {
    at.next.leaves = at.later_leaves;
    at.later_leaves = 0u;
  }
  if (!in_first && !in_second) return;

  // The second triangle is taken backwards here.
  vec2 found = distance_and_facing(mat3(mix(corners[3], corners[0], bvec3(in_first)), corners[1], corners[2]),
                                   at.origin, at.direction);
  if (!(found.x > ray.start && found.x <= hit.order)) return;
  uvec4 tail = trees.nodes.at[4u * leaf + 3u];
  uint number = in_first ? tail.x : tail.y;
  uint turn = in_first ? tail.z : tail.z >> 2u;
  vec3 weights = mix(edges[1], edges[0], bvec3(in_first));
  vec2 uv = mix(mix(weights.yz, weights.xy, bvec2((turn & 1u) != 0u)), weights.zx, bvec2((turn & 2u) != 0u)) /
            sum_of(weights);
  uint owner = HAS_INSTANCES && tail.w == ABSENT ? at.instance : tail.w;
  uint flags = world.instances.at[owner].flags;
  RayHit candidate = candidate_hit(world.instances.at[owner].first_id * MESHLET_SIZE + number, found.x, uv,
                                   (in_first ? found.y : -found.y) < 0.0, owner, flags);
  // A part that has left an assembly has another root.
  bool is_here = !HAS_INSTANCES || (trees.roots.at[owner] & ROOT_MASK) == at.root;
  if (!is_better_hit(candidate, flags, ray, mask, passed, hit) || !is_here) return;
  if ((ray_features & TREES_HAVE_CUTOUTS) != 0u && (flags & MASKED) != 0u && is_hole(world, owner, number, uv)) return;
  hit = candidate;
  at.span = span_of(at.span.start, hit.order);
}

// Goes back to the instances, or on to their next tree, if there is any.
void leave_tree(inout Traversal at, TreeTops tops, Ray ray, bool any_hit) {
  if (!is_among_instances(at)) {
    at.next.leaves = pop(at);
    at.next.nodes = pop(at);
  }
  if (is_done(at)) {
    at.trees_left &= at.trees_left - 1u;
    if (at.trees_left == 0u) return;
    at.next = root_alone(of_top_tree(at, tops.roots));
  }
  aim_at_instances(at, tops, ray, any_hit);
}

// For a ray that is not done. Some thread of a subgroup needs each part of a step anyway, so every thread does as many
// of them as it can. In nested loops, most would wait for the longest descent. No part waits on other threads, so a
// ray's steps are the same in any company.
void take_step(inout Traversal at, World world, Trees trees, TreeTops tops, Ray ray, uint mask, bool any_hit,
               RayHit passed, inout RayHit hit) {
  if (is_at_instance(at)) enter_instance(at, world, trees, tops, ray, mask, any_hit, passed, hit);
  if (is_at_node(at)) open_node(at, trees);
  if ((ray_features & TREES_TAKE_TWO_NODES) != 0u && is_at_node(at)) open_node(at, trees);
  if (is_at_leaf(at)) test_leaf(at, world, trees, ray, mask, passed, hit);
  if (any_hit && hit.triangle_id != ABSENT) {
    at.next = Children(0u, 0u);
  } else if (HAS_INSTANCES && is_done(at)) {
    leave_tree(at, tops, ray, any_hit);
  }
}

#endif
