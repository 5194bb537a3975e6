// Reads the frame's opaque surfaces.
#ifndef RUSHLIGHT_REALTIME_SURFACES_SURFACES_GLSL
#define RUSHLIGHT_REALTIME_SURFACES_SURFACES_GLSL

#include "gpu/pass.glsl"
#include "realtime/surfaces/packed_surface.glsl"
#include "realtime/view.h"

IMAGE texture2D surface_depths;
IMAGE utexture2D surface_materials;
IMAGE utexture2D surface_face_normals;
IMAGE utexture2DArray surface_extra_layers;
IMAGE utexture2D surface_object_layers;  // One texel of SEEN_BY_ALL, if no light has a mask.

// Metres along the view axis, or NO_SURFACE.
float depth_at(ivec2 pixel) {
  return texelFetch(surface_depths, pixel, 0).x;
}

vec3 face_normal_at(ivec2 pixel) {
  return unpack_direction(texelFetch(surface_face_normals, pixel, 0).x);
}

// No light comes from behind it. A curved surface reaches past its triangles' planes.
vec3 horizon_normal_at(ivec2 pixel) {
  uvec4 material = texelFetch(surface_materials, pixel, 0);
  uint face_normal = texelFetch(surface_face_normals, pixel, 0).x;
  return unpack_direction((material.w & IS_CURVED) != 0u ? material.x : face_normal);
}

ExtraLayers extra_layers_at(ivec2 pixel) {
  PackedLayers words;
  [[unroll]] for (int texel = 0; texel < EXTRA_LAYER_TEXELS; ++texel) {
    words.texels[texel] = texelFetch(surface_extra_layers, ivec3(pixel, texel), 0).xy;
  }
  return unpack_extra_layers(words);
}

uint object_layers_at(ivec2 pixel) {
  return texelFetch(surface_object_layers, min(pixel, textureSize(surface_object_layers, 0) - 1), 0).x;
}

Surface surface_at(View view, ivec2 pixel, float depth) {
  uvec4 material = texelFetch(surface_materials, pixel, 0);
  ExtraLayers layers = (material.w & HAS_EXTRA_LAYERS) != 0u ? extra_layers_at(pixel) : no_extra_layers();
  vec3 position = position_at(view, vec2(pixel) + 0.5, depth);
  Surface surface = unpack_surface(material, texelFetch(surface_face_normals, pixel, 0).x, layers, position,
                                   direction_to_eye(view, position));
  surface.object_layers = object_layers_at(pixel);
  return surface;
}

#endif
