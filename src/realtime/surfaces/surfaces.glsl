// Reads the frame's opaque surfaces.
#ifndef RUSHLIGHT_REALTIME_SURFACES_SURFACES_GLSL
#define RUSHLIGHT_REALTIME_SURFACES_SURFACES_GLSL

#include "gpu/pass.glsl"
#include "realtime/surfaces/packed_surface.glsl"
#include "realtime/view.h"

IMAGE texture2D surface_depths;
IMAGE utexture2D surface_materials;
IMAGE utexture2D surface_face_normals;
IMAGE utexture2D surface_clearcoats;

// Metres along the view axis, or NO_SURFACE.
float depth_at(ivec2 pixel) {
  return texelFetch(surface_depths, pixel, 0).x;
}

vec3 face_normal_at(ivec2 pixel) {
  return unpack_direction(texelFetch(surface_face_normals, pixel, 0).x);
}

Surface surface_at(View view, ivec2 pixel, float depth) {
  uvec4 material = texelFetch(surface_materials, pixel, 0);
  uvec2 clearcoat = (material.w & HAS_CLEARCOAT) != 0u ? texelFetch(surface_clearcoats, pixel, 0).xy : uvec2(0u);
  Surface surface = unpack_surface(material, texelFetch(surface_face_normals, pixel, 0).x, clearcoat);
  surface.position = position_at(view, vec2(pixel) + 0.5, depth);
  surface.to_eye = direction_to_eye(view, surface.position);
  return surface;
}

#endif
