// Shading normals: tangent frames and normal maps.
#ifndef RUSHLIGHT_OPTICS_NORMALS_H
#define RUSHLIGHT_OPTICS_NORMALS_H

#include "optics/shared.h"

SHARED_BEGIN

// A glTF tangent for a triangle that has none: along +u, with the sign that sends the bitangent up the image.
// The edges and the changes in uv both run from the first corner. It is zero where the uvs have no area.
SHARED vec4 tangent_from_uvs(vec3 edge1, vec3 edge2, vec2 uv1, vec2 uv2, vec3 normal) {
  float orientation = sign(uv1.x * uv2.y - uv2.x * uv1.y);
  vec3 along_u = normalize_or((edge1 * uv2.y - edge2 * uv1.y) * orientation, vec3(0.0f));
  vec3 along_v = (edge2 * uv1.x - edge1 * uv2.x) * orientation;
  return vec4(along_u, dot(cross(normal, along_u), along_v) > 0.0f ? -1.0f : 1.0f);
}

// A mesh's tangent, turned to run along a transformed texture's own u. The rows take a change in the mesh's
// coordinates to one in the texture's.
SHARED vec4 transform_tangent(vec4 tangent, vec3 normal, vec2 u_row, vec2 v_row) {
  float orientation = u_row.x * v_row.y - u_row.y * v_row.x < 0.0f ? -1.0f : 1.0f;
  if (v_row.x == 0.0f && v_row.y * orientation >= 0.0f) return tangent * vec4(1.0f, 1.0f, 1.0f, orientation);
  vec3 up = cross(normal, vec3(tangent)) * (tangent.w < 0.0f ? -1.0f : 1.0f);
  return vec4(vec3(tangent) * v_row.y + up * v_row.x, tangent.w) * orientation;
}

// The tangent-space normal of a normal map's texel, whose channels run from 0 to 1.
SHARED vec3 decode_normal(vec3 texel, float scale) {
  return (texel * 2.0f - 1.0f) * vec3(scale, scale, 1.0f);
}

// Bends a unit normal by one in tangent space.
SHARED vec3 apply_normal_map(vec3 normal, vec4 tangent, vec3 local) {
  vec3 right = normalize_or(vec3(tangent) - normal * dot(normal, vec3(tangent)), vec3(0.0f));
  vec3 up = cross(normal, right) * (tangent.w < 0.0f ? -1.0f : 1.0f);
  return normalize_or(right * local.x + up * local.y + normal * local.z, normal);
}

// Tilts a shading normal that faces away from the eye until it just faces it.
SHARED vec3 face_the_eye(vec3 normal, vec3 to_eye) {
  const float min_cosine = 0.01f;
  float cosine = dot(normal, to_eye);
  return cosine >= min_cosine ? normal : normalize_or(normal + to_eye * (min_cosine - cosine), to_eye);
}

SHARED_END
#endif
