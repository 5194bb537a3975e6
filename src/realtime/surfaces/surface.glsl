// All that lighting needs to know of a point.
#ifndef RUSHLIGHT_REALTIME_SURFACES_SURFACE_GLSL
#define RUSHLIGHT_REALTIME_SURFACES_SURFACE_GLSL

#include "optics/brdf.h"

struct Surface {
  vec3 position;
  vec3 to_eye;
  vec3 face_normal;  // The triangle's own. All three normals are on the eye's side.
  vec3 normal;
  Reflectance reflectance;
  float occlusion;
  float clearcoat_share;
  float clearcoat_roughness;
  vec3 clearcoat_normal;
};

// cd/m² towards the eye, for each lux across the beam of a light.
vec3 response(Surface surface, vec3 to_light) {
  vec3 light = reflected_light(surface.reflectance, surface.normal, surface.to_eye, to_light);
  if (surface.clearcoat_share == 0.0) return light;
  float coat = clearcoat_light(surface.clearcoat_roughness, surface.clearcoat_normal, surface.to_eye, to_light);
  return mix(light, vec3(coat), surface.clearcoat_share);
}

#endif
