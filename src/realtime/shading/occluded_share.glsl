// What ambient occlusion leaves to each kind of lobe.
#ifndef RUSHLIGHT_REALTIME_SHADING_OCCLUDED_SHARE_GLSL
#define RUSHLIGHT_REALTIME_SHADING_OCCLUDED_SHARE_GLSL

#include "optics/shared.h"

// What occludes is taken to be of the same colour, and nearly as well lit: the sum of a series of bounces.
vec3 with_bounces(float visibility, vec3 albedo) {
  const float occluder_light = 0.8;
  return visibility / (1.0 - occluder_light * albedo * (1.0 - visibility));
}

// A narrow lobe seen head on looks out past what occludes the hemisphere (Lagarde and de Rousiers 2014).
float specular_occlusion(float n_dot_v, float roughness, float occlusion) {
  return saturate(pow(max(n_dot_v + occlusion, 1e-6), exp2(-16.0 * roughness * roughness - 1.0)) - 1.0 + occlusion);
}

#endif
