// glTF's BRDF: appendix B of the specification, with KHR_materials_specular, _ior and _clearcoat.
#ifndef RUSHLIGHT_OPTICS_BRDF_H
#define RUSHLIGHT_OPTICS_BRDF_H

#include "optics/shared.h"

SHARED_BEGIN

// A perfect mirror would show a punctual light as an infinitely bright point. At this alpha its highlight is about
// as wide as the sun.
SHARED_CONSTANT float MIN_GGX_ALPHA = 0.002f;
SHARED_CONSTANT float CLEARCOAT_F0 = 0.04f;

// A material at one point, with its maps applied.
struct Reflectance {
  vec3 base_color;
  float metallic;
  vec3 dielectric_f0;
  float specular;  // The weight of a non-metal's specular layer.
  float roughness;
  float transmission;  // The share of a non-metal's base that passes light on instead of diffusing it.
};

SHARED float ggx_alpha(float roughness) {
  return max(roughness * roughness, MIN_GGX_ALPHA);
}

SHARED vec3 dielectric_f0(float ior, vec3 specular_color) {
  return min(square((ior - 1.0f) / (ior + 1.0f)) * specular_color, vec3(1.0f));
}

// Trowbridge and Reitz 1975; Walter et al. 2007. The cross product keeps the precision that 1 - cos² loses at the
// peak of a sharp highlight.
SHARED float ggx_distribution(vec3 normal, vec3 halfway, float alpha) {
  vec3 sine = cross(normal, halfway);
  return square(alpha / (dot(sine, sine) + square(alpha * dot(normal, halfway)))) / PI;
}

// Height-correlated masking and shadowing, over 4 cos cos (Heitz 2014).
SHARED float smith_visibility(float n_dot_v, float n_dot_l, float alpha) {
  float alpha_squared = alpha * alpha;
  float view = n_dot_l * sqrt(alpha_squared + (1.0f - alpha_squared) * n_dot_v * n_dot_v);
  float light = n_dot_v * sqrt(alpha_squared + (1.0f - alpha_squared) * n_dot_l * n_dot_l);
  return 0.5f / max(view + light, 1e-12f);
}

// Schlick 1994: Fresnel reflectance is mix(f0, 1, this).
SHARED float schlick_weight(float cosine) {
  float x = saturate(1.0f - cosine);
  return square(square(x)) * x;
}

// The colour of the specular lobe, for a schlick_weight().
SHARED vec3 specular_fresnel(Reflectance surface, float weight) {
  return mix(surface.specular * mix(surface.dielectric_f0, vec3(1.0f), weight),
             mix(surface.base_color, vec3(1.0f), weight), surface.metallic);
}

// The colour of what gets under the specular layer, to be diffused or transmitted.
SHARED vec3 base_layer(Reflectance surface, float weight) {
  float reflected = surface.specular * mix(max_component(surface.dielectric_f0), 1.0f, weight);
  return surface.base_color * ((1.0f - surface.metallic) * (1.0f - reflected));
}

// The microfacet lobe without its Fresnel term.
SHARED float ggx_lobe(vec3 normal, vec3 to_eye, vec3 to_light, vec3 halfway, float alpha) {
  return ggx_distribution(normal, halfway, alpha) *
         smith_visibility(abs(dot(normal, to_eye)), abs(dot(normal, to_light)), alpha);
}

// The BRDF times the cosine at the light: cd/m² towards the eye for each lux across the light's beam.
SHARED vec3 reflected_light(Reflectance surface, vec3 normal, vec3 to_eye, vec3 to_light) {
  vec3 halfway = normalize_or(to_eye + to_light, normal);
  float weight = schlick_weight(dot(to_eye, halfway));
  vec3 diffuse = base_layer(surface, weight) * ((1.0f - surface.transmission) / PI);
  float lobe = ggx_lobe(normal, to_eye, to_light, halfway, ggx_alpha(surface.roughness));
  return (diffuse + specular_fresnel(surface, weight) * lobe) * max(dot(normal, to_light), 0.0f);
}

// The share of light that a clearcoat takes: the result is mix(what lies under it, clearcoat_light(), this).
SHARED float clearcoat_share(float clearcoat, float n_dot_v) {
  return clearcoat * mix(CLEARCOAT_F0, 1.0f, schlick_weight(abs(n_dot_v)));
}

SHARED float clearcoat_light(float roughness, vec3 normal, vec3 to_eye, vec3 to_light) {
  vec3 halfway = normalize_or(to_eye + to_light, normal);
  return ggx_lobe(normal, to_eye, to_light, halfway, ggx_alpha(roughness)) * max(dot(normal, to_light), 0.0f);
}

SHARED_END
#endif
