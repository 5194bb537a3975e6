// All that lighting needs to know of a point.
#ifndef RUSHLIGHT_REALTIME_SURFACES_SURFACE_GLSL
#define RUSHLIGHT_REALTIME_SURFACES_SURFACE_GLSL

#include "optics/brdf.h"

struct Surface {
  vec3 position;
  vec3 to_eye;
  vec3 face_normal;  // The triangle's own. All three normals are on the eye's side.
  vec3 normal;
  bool is_curved;  // Whether its triangle's corners have different normals.
  Reflectance reflectance;
  float occlusion;
  float clearcoat_share;
  float clearcoat_roughness;
  vec3 clearcoat_normal;
};

// cd/m² towards the eye, for each lux across the beam of a light.
vec3 response(Surface surface, vec3 to_light) {
  vec3 light = reflected_light(surface.reflectance, surface.normal, surface.to_eye, to_light);
  // A rough sheet of glass glows with a light behind it, as if that were mirrored to the front.
  Reflectance sheet = surface.reflectance;
  float behind = -dot(surface.normal, to_light);
  if (sheet.transmission > 0.0 && behind > 0.0 && ggx_alpha(sheet.roughness) > MIN_GGX_ALPHA) {
    vec3 mirrored = reflect(to_light, surface.normal);
    vec3 halfway = normalize_or(surface.to_eye + mirrored, surface.normal);
    light = base_layer(sheet, schlick_weight(dot(surface.to_eye, halfway))) * sheet.transmission * behind *
            ggx_lobe(surface.normal, surface.to_eye, mirrored, halfway, ggx_alpha(sheet.roughness));
  }
  if (surface.clearcoat_share == 0.0) return light;
  float coat = clearcoat_light(surface.clearcoat_roughness, surface.clearcoat_normal, surface.to_eye, to_light);
  return mix(light, vec3(coat), surface.clearcoat_share);
}

// Far above any real luminance, and low enough that sums over a picture stay finite.
vec3 finite_light(vec3 light) {
  return mix(clamp(light, 0.0, 1e25), vec3(0.0), isnan(light));
}

#endif
