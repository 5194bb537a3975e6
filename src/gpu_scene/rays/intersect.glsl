// A ray against the boxes of a node, and against the triangles of a leaf.
#ifndef RUSHLIGHT_GPU_SCENE_RAYS_INTERSECT_GLSL
#define RUSHLIGHT_GPU_SCENE_RAYS_INTERSECT_GLSL

#include "gpu/pass.glsl"
#include "gpu_scene/rays/node_packing.h"

// More than the box and triangle tests round between them, so that no ray misses the box of a triangle that it hits.
const float BOX_SLACK = 2e-6;
// Likewise where distances underflow.
const float LEAST_BOX_SLACK = 1e-35;

vec3 safe_inverse(vec3 direction) {
  return 1.0 / mix(direction, vec3(1e-15), lessThan(abs(direction), vec3(1e-15)));
}

// The box test counts t from `start` and in units of the stretch that is left, so that a free saturation clips to it.
struct Span {
  float start;
  float scale;
};

// The limits keep the box test's numbers within a float's range.
Span span_of(float start, float end) {
  return Span(start, 1.0 / clamp(end * (1.0 + BOX_SLACK) - start, 1e-6, 1e18));
}

const float BYTE_BIAS = 32768.0;

// A GPU converts integers in a slow unit of its own, which has time for two axes of three. The other's bytes are set
// into the mantissa of BYTE_BIAS.
vec4 four_bytes(uint word, bool biased) {
  uvec4 bytes = uvec4(bitfieldExtract(word, 0, 8), bitfieldExtract(word, 8, 8), bitfieldExtract(word, 16, 8),
                      bitfieldExtract(word, 24, 8));
  uvec4 bias = uvec4(floatBitsToUint(BYTE_BIAS));
  return biased ? uintBitsToFloat(bitfieldInsert(bias, uvec4(word) >> uvec4(0u, 8u, 16u, 24u), 8, 8)) : vec4(bytes);
}

// A node's children that a ray enters, each as a word of records.
struct Children {
  uint nodes;
  uint leaves;
};

// `precise` keeps NVIDIA's compiler from regrouping the products, which costs a tenth more instructions.
Children children_hit(QuadsIn records, uint node, vec3 origin, vec3 inverse, Span span) {
  uvec4 head = records.at[4u * node];
  uvec4 all_planes[3] = {records.at[4u * node + 1u], records.at[4u * node + 2u], records.at[4u * node + 3u]};
  precise vec3 scaled = inverse * span.scale;
  precise vec3 step = cell_of(head.xyz) * scaled;
  precise vec3 near = fma(uintBitsToFloat(head.xyz) - origin, scaled, vec3(-span.start * span.scale));
  precise vec3 slack = fma(abs(near), vec3(BOX_SLACK), vec3(LEAST_BOX_SLACK));
  near.x = fma(step.x, -BYTE_BIAS, near.x);
  precise vec3 far = near + slack;
  vec4 enters[2], leaves[2];
  [[unroll]] for (int axis = 0; axis < 3; ++axis) {
    uvec4 planes = mix(all_planes[axis], all_planes[axis].zwxy, bvec4(inverse[axis] < 0.0));
    [[unroll]] for (int four = 0; four < 2; ++four) {
      vec4 enter = fma(four_bytes(planes[four], axis == 0), vec4(step[axis]), vec4(near[axis]));
      vec4 leave = fma(four_bytes(planes[2 + four], axis == 0), vec4(step[axis]), vec4(far[axis]));
      enters[four] = axis == 0 ? clamp(enter, 0.0, 1.0) : max(enters[four], enter);
      leaves[four] = axis == 0 ? clamp(leave, 0.0, 1.0) : min(leaves[four], leave);
    }
  }
  uint entered = ABSENT;
  [[unroll]] for (int slot = 7; slot >= 0; --slot) {
    float gap = enters[slot / 4][slot % 4] - leaves[slot / 4][slot % 4];
    entered = entered << 1u | floatBitsToUint(gap) >> 31u;
  }
  return Children((head.w ^ RECORD_BITS) & entered, head.w & entered);
}

// Takes an offset from the ray's origin to two coordinates that are 0 all along the ray.
mat3x2 shear_along(vec3 direction, vec3 inverse) {
  vec3 size = abs(direction);
  bool is_x = size.x >= max(size.y, size.z);
  bool is_y = !is_x && size.y >= size.z;
  float per_major = is_x ? inverse.x : is_y ? inverse.y : inverse.z;
  vec2 slopes = -per_major * vec2(is_x ? direction.y : direction.x, is_x || is_y ? direction.z : direction.y);
  return mat3x2(mix(vec2(1.0, 0.0), slopes, bvec2(is_x)), mix(vec2(is_x, !is_x), slopes, bvec2(is_y)),
                mix(slopes, vec2(0.0, 1.0), bvec2(is_x || is_y)));
}

vec2 sheared(mat3x2 shear, vec3 corner, vec3 origin) {
  precise vec3 offset = corner - origin;
  precise vec2 place = fma(shear[0], offset.xx, fma(shear[1], offset.yy, shear[2] * offset.z));
  return place;
}

float edge_function(vec2 from, vec2 to) {
  precise float area = from.x * to.y - from.y * to.x;
  return area;
}

mat4x3 read_corners(QuadsIn records, uint leaf) {
  return mat4x3(uintBitsToFloat(records.at[4u * leaf]), uintBitsToFloat(records.at[4u * leaf + 1u]),
                uintBitsToFloat(records.at[4u * leaf + 2u]));
}

// For each triangle of a leaf, its corners' weights times any one number. It is watertight (Woop et al. 2013): a corner
// is sheared alike in every triangle that has it, and with no product fused, an edge's function is exactly opposite on
// its two sides.
mat2x3 edge_functions(mat4x3 corners, vec3 origin, mat3x2 shear) {
  vec2 a = sheared(shear, corners[0], origin);
  vec2 b = sheared(shear, corners[1], origin);
  vec2 c = sheared(shear, corners[2], origin);
  vec2 d = sheared(shear, corners[3], origin);
  float common_edge = edge_function(b, c);
  return mat2x3(common_edge, edge_function(c, a), edge_function(a, b), -common_edge, edge_function(b, d),
                edge_function(d, c));
}

bool is_inside(vec3 edges) {
  return (max_component(edges) > 0.0) != (max_component(-edges) > 0.0);
}

#endif
