// All that lighting needs to know of a point.
#ifndef RUSHLIGHT_REALTIME_SURFACES_SURFACE_GLSL
#define RUSHLIGHT_REALTIME_SURFACES_SURFACE_GLSL

#include "optics/bsdf.h"
#include "optics/layer_masks.h"

struct Surface {
  vec3 position;
  vec3 face_normal;  // The triangle's own, on the eye's side.
  bool is_curved;    // Whether its triangle's corners have different normals.
  float occlusion;
  Bsdf bsdf;           // With the shading normal and the direction to the eye. Glass is always a thin sheet here.
  uint object_layers;  // For the masks of lights.
};

// Far above any real luminance, and low enough that sums over a picture stay finite.
vec3 finite_light(vec3 light) {
  return mix(clamp(light, 0.0, 1e25), vec3(0.0), isnan(light));
}

#endif
