// A microfacet lobe counts light that meets one facet. The rest, two thirds of it on the roughest metal, leaves by much
// the same directions, so the lobe is scaled by its own albedo (Turquin 2019, "Practical multiple scattering
// compensation for microfacet models"). These are the albedos.
#ifndef RUSHLIGHT_OPTICS_MULTIPLE_SCATTERING_H
#define RUSHLIGHT_OPTICS_MULTIPLE_SCATTERING_H

#include "optics/albedo_fits.h"

SHARED_BEGIN

// One less the lower index over the higher. The fits hold for indices from 1.09 to 3.3.
SHARED_CONSTANT float LEAST_FITTED_CONTRAST = 0.08f, MOST_FITTED_CONTRAST = 0.7f;

// The eye's cosine once the surface is stretched to an alpha of 1. Albedos are smooth in it, however small alpha is.
SHARED float stretched_cosine(float n_dot_v, float alpha) {
  return n_dot_v * inversesqrt(mix(n_dot_v * n_dot_v, 1.0f, alpha * alpha));
}

// With no Fresnel term.
SHARED float ggx_albedo(float n_dot_v, float alpha) {
  return min(fitted_ggx_albedo(stretched_cosine(n_dot_v, alpha), alpha), 1.0f);
}

// `eye` is in the lobe's own frame, and the larger alpha is along x.
SHARED float anisotropic_ggx_albedo(vec3 eye, vec2 alphas) {
  vec3 stretched = normalize(eye * vec3(alphas, 1.0f));
  float turn = square(stretched.x) / max(square(stretched.x) + square(stretched.y), 1e-20f);
  return min(fitted_anisotropic_albedo(stretched.z, alphas.x, alphas.y, turn), 1.0f);
}

// What a boundary between two clear media reflects and refracts together.
SHARED float dielectric_albedo(float n_dot_v, float alpha, float eta) {
  float cosine = stretched_cosine(n_dot_v, alpha);
  float contrast = 1.0f - min(eta, 1.0f / eta);
  if (contrast < LEAST_FITTED_CONTRAST || contrast > MOST_FITTED_CONTRAST) return 1.0f;
  if (eta > 1.0f) return min(fitted_entering_albedo(cosine, sqrt(alpha), sqrt(contrast)), 1.0f);
  // How far the eye is within the critical angle, in widths of the lobe.
  float gap = n_dot_v - sqrt(1.0f - eta * eta);
  float escape = 0.5f + 0.5f * gap * inversesqrt(gap * gap + alpha * alpha);
  return min(fitted_leaving_albedo(cosine, sqrt(alpha), sqrt(contrast), escape), 1.0f);
}

SHARED_END
#endif
