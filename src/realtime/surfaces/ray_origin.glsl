// Where a shadow ray from a pixel's opaque surface starts.
#ifndef RUSHLIGHT_REALTIME_SURFACES_RAY_ORIGIN_GLSL
#define RUSHLIGHT_REALTIME_SURFACES_RAY_ORIGIN_GLSL

#include "optics/transport.h"
#include "realtime/surfaces/surfaces.glsl"

IMAGE utexture2D ray_offsets;  // See ray_offsets.glsl.

// `to_light` is a unit vector.
vec3 shadow_ray_origin(View view, ivec2 pixel, Surface surface, vec3 to_light) {
  uint word = texelFetch(ray_offsets, pixel, 0).x;
  float clearance = uintBitsToFloat(word << 16u);
  float bulge = uintBitsToFloat(word & 0xffff0000u);
  // The rasteriser snaps corners to a 256th of a pixel, so its point can lie a hair inside the next wall.
  const float snapped_pixels = 0.02, least_view_cosine = 0.05;
  float back = snapped_pixels * pixel_size_at(view, dot(surface.position, view.axes[2])) /
               max(dot(surface.face_normal, surface.bsdf.to_eye), least_view_cosine);
  float grazing = saturate(1.0 - dot(to_light, surface.face_normal) / GRAZING_SINE);
  return surface.position + surface.bsdf.to_eye * back + surface.face_normal * (clearance + bulge * grazing);
}

// For rays that leave by its back.
vec3 far_side_origin(ivec2 pixel, Surface surface) {
  return surface.position - surface.face_normal * uintBitsToFloat(texelFetch(ray_offsets, pixel, 0).x << 16u);
}

#endif
