// How far above a triangle its shadow rays start, as two floats of 16 bits: its clearance, and above that its bulge.
#ifndef RUSHLIGHT_REALTIME_SURFACES_RAY_OFFSETS_GLSL
#define RUSHLIGHT_REALTIME_SURFACES_RAY_OFFSETS_GLSL

#include "optics/coplanar.h"
#include "realtime/surfaces/resolve.glsl"

// More than rounding can part the point from the triangle that rays meet, or a decal from its wall.
float clearance_of(Hit hit, View view) {
  const float rounding = 1e-6;
  Instance instance = hit.triangle.instance;
  vec3 sizes = abs(relative_to(instance.position, view.origin)) + abs(hit.position) + abs(hit.edge1) + abs(hit.edge2);
  return rounding * dot(sizes, abs(hit.face_normal)) +
         (LAST_COPLANAR_RANK + 1.0) * COPLANAR_SHARE * length(hit.position);
}

// The height of the smooth surface that the corners' normals imply. Rays that graze the triangle start there (Hanika
// 2021, "Hacking the Shadow Terminator").
float bulge_of(World world, Hit hit, Surface surface) {
  if (!surface.is_curved) return 0.0;
  Instance instance = hit.triangle.instance;
  uvec3 words = corner_words(world, hit.triangle, hit.triangle.mesh.normals);
  mat3 normals = cofactors(instance.linear) * handedness_of(instance) *
                 mat3(unpack_direction(words.x), unpack_direction(words.y), unpack_direction(words.z));
  vec3 from_first = hit.edge1 * hit.weights.y + hit.edge2 * hit.weights.z;
  mat3 to_corners = mat3(-from_first, hit.edge1 - from_first, hit.edge2 - from_first);
  float side = sign(dot(hit.face_normal, surface.face_normal));
  float height = 0.0;
  [[unroll]] for (int corner = 0; corner < 3; ++corner) {
    vec3 normal = unit_or(normals[corner], vec3(0.0)) * side;
    height += hit.weights[corner] * max(dot(to_corners[corner], normal), 0.0) * dot(normal, surface.face_normal);
  }
  return max(height, 0.0);
}

uint pack_ray_offsets(World world, View view, Hit hit, Surface surface) {
  uvec2 rounded_up = floatBitsToUint(vec2(clearance_of(hit, view), bulge_of(world, hit, surface))) + 0xffffu;
  return rounded_up.x >> 16u | rounded_up.y & 0xffff0000u;
}

#endif
