// Traces a ray through the scene, in any compute shader.
#ifndef RUSHLIGHT_GPU_SCENE_RAYS_TRACE_GLSL
#define RUSHLIGHT_GPU_SCENE_RAYS_TRACE_GLSL

#include "gpu_scene/assets/cutout.glsl"
#include "gpu_scene/rays/records.h"
#include "optics/coplanar.h"

BUFFER(TreeNodes, TreeNode, 16);

struct Trees {
  TreeNodesIn nodes;
  QuadsIn triangles;
  WordsIn roots;  // Of each instance.
};

struct Ray {
  vec3 origin;
  vec3 direction;
  float reach;
};

struct RayHit {
  uint triangle_id;  // ABSENT for a miss.
  float t;
  vec2 uv;  // The weights of the second and third corners.
};

const uint GAVE_UP = ABSENT - 1u;  // For a triangle.

const float NEVER = 3e38;  // Past any reach.

const int RAY_STACK = 32;

// Triangles overlap by this share of their size, which closes the cracks that rounding would leave between them.
const float TRIANGLE_MARGIN = 2e-5;

// Each plus 1,024, which is quicker to make than the byte itself.
vec4 four_bytes(uint word) {
  uvec2 halves = uvec2(word, word >> 8u) & 0x00ff00ffu | 0x64006400u;
  return vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y)).xzyw;
}

// A bit for each child that the ray meets.
uint children_met(TreeNodesIn nodes, uint node, vec3 origin, vec3 inverse, float reach) {
  mat2x4 grid = mat2x4(nodes.at[node].corner, nodes.at[node].step);
  vec3 step = grid[1].xyz * inverse;
  vec3 start = (grid[0].xyz - origin) * inverse - 1024.0 * step;
  vec4 enters[2] = {vec4(0.0), vec4(0.0)};
  vec4 leaves[2] = {vec4(reach), vec4(reach)};
  [[unroll]] for (int axis = 0; axis < 3; ++axis) {
    uvec4 planes = nodes.at[node].planes[axis];
    if (inverse[axis] < 0.0) planes = planes.zwxy;
    [[unroll]] for (int four = 0; four < 2; ++four) {
      enters[four] = max(enters[four], start[axis] + step[axis] * four_bytes(planes[four]));
      leaves[four] = min(leaves[four], start[axis] + step[axis] * four_bytes(planes[2 + four]));
    }
  }
  uvec4 bits = mix(uvec4(0u), uvec4(1u, 2u, 4u, 8u), lessThanEqual(enters[0], leaves[0] * 1.000002)) |
               mix(uvec4(0u), uvec4(16u, 32u, 64u, 128u), lessThanEqual(enters[1], leaves[1] * 1.000002));
  return bits.x | bits.y | bits.z | bits.w;
}

uint children_in_order(TreeNodesIn nodes, uint node, vec3 origin, vec3 inverse, float reach) {
  // The opposite octant has the same order, backwards.
  bool backwards = inverse.z < 0.0;
  uint order = nodes.at[node].orders[uint(inverse.x < 0.0 != backwards) + 2u * uint(inverse.y < 0.0 != backwards)];
  uint met = children_met(nodes, node, origin, inverse, reach);
  uint slots = 0u;
  [[unroll]] for (uint i = 0u; i < 8u; ++i) {
    uint slot = order >> 3u * (backwards ? 7u - i : i) & 7u;
    slots = (met >> slot & 1u) != 0u ? slots << 4u | 8u | slot : slots;
  }
  return slots;
}

TreeTriangle read_tree_triangle(Trees trees, uint index) {
  uvec4 head = trees.triangles.at[3u * index];
  uvec4 middle = trees.triangles.at[3u * index + 1u];
  return TreeTriangle(uintBitsToFloat(head.xyz), head.w, uintBitsToFloat(middle.xyz), middle.w,
                      uintBitsToFloat(trees.triangles.at[3u * index + 2u]));
}

// Two corners' weights, t, and a number that is negative from behind (Möller and Trumbore 1997). For a miss, t is
// NEVER.
vec4 meet_triangle(TreeTriangle triangle, vec3 origin, vec3 direction) {
  vec3 offset = origin - triangle.corner;
  vec3 p = cross(direction, triangle.edge2.xyz);
  vec3 q = cross(offset, triangle.edge1);
  float facing = dot(triangle.edge1, p);
  vec3 uvt = vec3(dot(offset, p), dot(direction, q), dot(triangle.edge2.xyz, q)) / facing;
  bool meets = min(uvt.x, uvt.y) >= -TRIANGLE_MARGIN && uvt.x + uvt.y <= 1.0 + TRIANGLE_MARGIN && uvt.z > 0.0;
  return vec4(uvt.xy, meets ? uvt.z : NEVER, facing);
}

bool is_hole(World world, uint triangle_id, vec2 uv) {
  Triangle triangle = find_triangle(world, triangle_id);
  mat3 corners;
  [[unroll]] for (int i = 0; i < 3; ++i) corners[i] =
      cutout_corner(world, triangle.instance, triangle.mesh, triangle.vertices[i]);
  return is_cut_out(world, cutout_of(world, triangle.instance), corners * vec3(1.0 - uv.x - uv.y, uv));
}

vec3 safe_inverse(vec3 direction) {
  return 1.0 / mix(direction, vec3(1e-15), lessThan(abs(direction), vec3(1e-15)));
}

// It meets both sides of the instances that have any of `flags`. With `any_hit` it stops at the first that it finds.
RayHit trace_ray(World world, Trees trees, TreeTops tops, FarPoint camera, Ray ray, uint flags, bool any_hit) {
  RayHit hit = RayHit(ABSENT, ray.reach, vec2(0.0));
  float order = ray.reach;  // Of the hit: see optics/coplanar.h.
  vec3 origin = ray.origin + tops.camera;
  vec3 direction = ray.direction;
  vec3 inverse = safe_inverse(direction);
  uint entered = 0u;      // The instance that the ray is in.
  uint root = 0u;         // Of its tree.
  int instance_top = -1;  // The stack's height when it entered, or -1 outside.

  // A node with children left to visit is its index, and a 4-bit slot for each with its top bit set, nearest lowest.
  uvec2 stack[RAY_STACK];
  int top = 0;
  uvec2 waiting = uvec2(0u);
  uint entry = tops.roots.x;
  uint other_root = tops.roots.y;
  // One loop for every kind of step: in nested ones, most threads would wait for the longest descent.
  for (int steps = 0; steps < tops.most_steps; ++steps) {
    if (entry >= TREE_LEAF && entry != ABSENT && instance_top < 0) {
      entered = entry - TREE_LEAF;
      Instance instance = world.instances.at[entered];
      root = trees.roots.at[entered];
      mat3 turned = cofactors(instance.linear);
      float determinant = dot(turned[0], instance.linear[0]);
      entry = (instance.flags & flags) != 0u && abs(determinant) > 1e-30 ? root : ABSENT;
      if (entry != ABSENT) {
        origin = (ray.origin - relative_to(instance.position, camera)) * turned / determinant;
        direction = ray.direction * turned / determinant;
        inverse = safe_inverse(direction);
        if (waiting.y != 0u && top < RAY_STACK) stack[top++] = waiting;
        waiting.y = 0u;
        instance_top = top;
      }
    }
    if (entry < TREE_LEAF) {
      uint slots = children_in_order(trees.nodes, entry, origin, inverse, order);
      if (slots != 0u && waiting.y != 0u && top < RAY_STACK) stack[top++] = waiting;
      if (slots != 0u) waiting = uvec2(entry, slots);
    } else if (entry != ABSENT) {
      uint first = (entry - TREE_LEAF) / TRIANGLES_IN_LEAF;
      TreeTriangle one = read_tree_triangle(trees, first);
      TreeTriangle other = read_tree_triangle(trees, first + entry % TRIANGLES_IN_LEAF);
      vec4 near = meet_triangle(one, origin, direction);
      vec4 far = meet_triangle(other, origin, direction);
      uvec4 names = uvec4(one.instance, one.number, other.instance, other.number);
      if (entry % TRIANGLES_IN_LEAF == 0u) far.z = NEVER;
      if (far.z < near.z) {
        vec4 farther = near;
        near = far;
        far = farther;
        names = names.zwxy;
      }
      for (; near.z <= order; near = far, far.z = NEVER, names.xy = names.zw) {
        uint owner = names.x == ABSENT ? entered : names.x;
        uint id = world.instances.at[owner].first_id * MESHLET_SIZE + names.y;
        bool masked = (world.instances.at[owner].flags & MASKED) != 0u;
        // A part that has left an assembly has another root. Ties go by id, so that no tree's shape decides them.
        float ranked = near.z * (1.0 + COPLANAR_SHARE * coplanar_rank(masked, near.w < 0.0));
        bool counts =
            trees.roots.at[owner] == root && (ranked < order || (ranked == order && id + 1u > hit.triangle_id + 1u));
        if (!counts || (masked && is_hole(world, id, near.xy))) continue;
        hit = RayHit(id, near.z, near.xy);
        order = ranked;
      }
      if (any_hit && hit.triangle_id != ABSENT) return hit;
    }

    if (waiting.y == 0u && top == instance_top) {
      origin = ray.origin + tops.camera;
      inverse = safe_inverse(ray.direction);
      instance_top = -1;
    }
    if (waiting.y == 0u && top > 0) waiting = stack[--top];
    if (waiting.y != 0u) {
      entry = trees.nodes.at[waiting.x].children[waiting.y & 7u];
      waiting.y >>= 4u;
    } else {
      if (other_root == ABSENT) return hit;
      entry = other_root;
      other_root = ABSENT;
    }
  }
  return hit.triangle_id == ABSENT ? RayHit(GAVE_UP, 0.0, vec2(0.0)) : hit;
}

#endif
