// Unit vectors in one word: the octahedral map (Cigolle et al. 2014), good to 0.004 degrees.
#ifndef RUSHLIGHT_GPU_SCENE_PACKING_H
#define RUSHLIGHT_GPU_SCENE_PACKING_H

#include "gpu_scene/shared.h"
#include "optics/octahedral.h"

GPU_SCENE_BEGIN

SHARED_CONSTANT uint PACKED_ZERO = 0x80008000u;

// The vector may have any length, and zero stays zero.
SHARED uint pack_direction(vec3 direction) {
  float sum = dot(abs(direction), vec3(1.0f));
  if (!(sum > 1e-30f)) return PACKED_ZERO;
  vec2 p = vec2(direction) / sum;
  uvec2 bits = uvec2(ivec2(floor((direction.z < 0.0f ? fold_octahedron(p) : p) * 32766.0f + 0.5f)));
  return (bits.x & 0xffffu) | bits.y << 16u;
}

SHARED vec3 unpack_direction(uint word) {
  vec2 p = vec2(ivec2(int(word << 16u) >> 16, int(word) >> 16)) / 32766.0f;
  float z = 1.0f - abs(p.x) - abs(p.y);
  return word == PACKED_ZERO ? vec3(0.0f) : normalize(vec3(z < 0.0f ? fold_octahedron(p) : p, z));
}

// The lowest bit holds the bitangent's sign.
SHARED uint pack_tangent(vec4 tangent) {
  return (pack_direction(vec3(tangent)) & ~1u) | (tangent.w < 0.0f ? 1u : 0u);
}

SHARED vec4 unpack_tangent(uint word) {
  return vec4(unpack_direction(word & ~1u), (word & 1u) != 0u ? -1.0f : 1.0f);
}

SHARED_END
#endif
