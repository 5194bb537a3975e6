// A ray against the boxes of a node, and against a triangle.
#ifndef RUSHLIGHT_GPU_SCENE_RAYS_INTERSECT_GLSL
#define RUSHLIGHT_GPU_SCENE_RAYS_INTERSECT_GLSL

#include "gpu/pass.glsl"
#include "gpu_scene/rays/records.h"

BUFFER(TreeNodes, TreeNode, 16);

// More than the box and triangle tests round between them, so that no ray misses the box of a triangle that it hits.
const float BOX_SLACK = 1.000002;

vec3 safe_inverse(vec3 direction) {
  return 1.0 / mix(direction, vec3(1e-15), lessThan(abs(direction), vec3(1e-15)));
}

// Each plus 1,024, which is quicker to make than the byte itself.
vec4 four_bytes(uint word) {
  uvec2 halves = uvec2(word, word >> 8u) & 0x00ff00ffu | 0x64006400u;
  return vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y)).xzyw;
}

// A bit for each child that the ray enters within `span`.
uint children_hit(TreeNodesIn nodes, uint node, vec3 origin, vec3 inverse, vec2 span) {
  mat2x4 grid = mat2x4(nodes.at[node].corner, nodes.at[node].step);
  vec3 step = grid[1].xyz * inverse;
  vec3 start = (grid[0].xyz - origin) * inverse - 1024.0 * step;
  vec4 enters[2] = {span.xxxx, span.xxxx};
  vec4 leaves[2] = {span.yyyy, span.yyyy};
  [[unroll]] for (int axis = 0; axis < 3; ++axis) {
    uvec4 planes = nodes.at[node].planes[axis];
    if (inverse[axis] < 0.0) planes = planes.zwxy;
    [[unroll]] for (int four = 0; four < 2; ++four) {
      enters[four] = max(enters[four], start[axis] + step[axis] * four_bytes(planes[four]));
      leaves[four] = min(leaves[four], start[axis] + step[axis] * four_bytes(planes[2 + four]));
    }
  }
  uvec4 bits = mix(uvec4(0u), uvec4(1u, 2u, 4u, 8u), lessThanEqual(enters[0], leaves[0] * BOX_SLACK)) |
               mix(uvec4(0u), uvec4(16u, 32u, 64u, 128u), lessThanEqual(enters[1], leaves[1] * BOX_SLACK));
  return bits.x | bits.y | bits.z | bits.w;
}

uint children_in_order(TreeNodesIn nodes, uint node, vec3 origin, vec3 inverse, vec2 span) {
  // The opposite octant has the same order, backwards.
  bool backwards = inverse.z < 0.0;
  uint order = nodes.at[node].orders[uint(inverse.x < 0.0 != backwards) + 2u * uint(inverse.y < 0.0 != backwards)];
  uint entered = children_hit(nodes, node, origin, inverse, span);
  uint slots = 0u;
  [[unroll]] for (uint i = 0u; i < 8u; ++i) {
    uint slot = order >> 3u * (backwards ? 7u - i : i) & 7u;
    slots = (entered >> slot & 1u) != 0u ? slots << 4u | 8u | slot : slots;
  }
  return slots;
}

TreeTriangle read_tree_triangle(QuadsIn triangles, uint index) {
  uvec4 head = triangles.at[3u * index];
  uvec4 middle = triangles.at[3u * index + 1u];
  return TreeTriangle(uintBitsToFloat(head.xyz), head.w, uintBitsToFloat(middle.xyz), middle.w,
                      uintBitsToFloat(triangles.at[3u * index + 2u]));
}

// Takes an offset from the ray's origin to two coordinates that are 0 all along the ray.
mat3x2 shear_along(vec3 direction, vec3 inverse) {
  vec3 size = abs(direction);
  return size.x >= size.y && size.x >= size.z ? mat3x2(-direction.yz * inverse.x, 1.0, 0.0, 0.0, 1.0)
         : size.y >= size.z                   ? mat3x2(0.0, 1.0, -direction.zx * inverse.y, 1.0, 0.0)
                                              : mat3x2(1.0, 0.0, 0.0, 1.0, -direction.xy * inverse.z);
}

vec2 sheared(mat3x2 shear, vec3 corner, vec3 origin) {
  precise vec3 offset = corner - origin;
  precise vec2 place = fma(shear[0], offset.xx, fma(shear[1], offset.yy, shear[2] * offset.z));
  return place;
}

// The corners' weights, times any one number. It is watertight (Woop et al. 2013): a corner is sheared alike in every
// triangle that has it, and with no product fused, an edge's function is exactly opposite on its two sides.
vec3 edge_functions(TreeTriangle triangle, vec3 origin, mat3x2 shear) {
  vec2 a = sheared(shear, triangle.first, origin);
  vec2 b = sheared(shear, triangle.second, origin);
  vec2 c = sheared(shear, triangle.third.xyz, origin);
  precise vec3 edges = vec3(b.x, c.x, a.x) * vec3(c.y, a.y, b.y) - vec3(b.y, c.y, a.y) * vec3(c.x, a.x, b.x);
  return edges;
}

bool is_inside(vec3 edges) {
  return (max_component(edges) > 0.0) != (max_component(-edges) > 0.0);
}

#endif
