// The terms that the BSDF is made of: the GGX distribution, Smith's masking, and Fresnel reflectance.
#ifndef RUSHLIGHT_OPTICS_MICROFACET_H
#define RUSHLIGHT_OPTICS_MICROFACET_H

#include "optics/sampling.h"

SHARED_BEGIN

// A perfect mirror would show a punctual light as an infinitely bright point. At this alpha its highlight is about
// as wide as the sun.
SHARED_CONSTANT float MIN_GGX_ALPHA = 0.002f;

SHARED float ggx_alpha(float roughness) {
  return max(roughness * roughness, MIN_GGX_ALPHA);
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

// The same two terms with an alpha for each of x and y. Their directions are in the lobe's own frame.
SHARED float anisotropic_ggx_distribution(vec3 halfway, vec2 alphas) {
  vec3 slope = halfway / vec3(alphas, 1.0f);
  return 1.0f / (PI * alphas.x * alphas.y * square(dot(slope, slope)));
}

SHARED float anisotropic_smith_visibility(vec3 eye, vec3 light, vec2 alphas) {
  vec3 stretch = vec3(alphas, 1.0f);
  return 0.5f / max(light.z * length(eye * stretch) + eye.z * length(light * stretch), 1e-12f);
}

// Some of the normals that the eye sees reflect it into the surface. Most of those are left out if the cap that they
// are drawn from ends at this share of its depth (Eto and Tokuyoshi 2023, "Bounded VNDF Sampling for Smith-GGX
// Reflections").
SHARED float reflecting_cap_bound(float n_dot_v, float alpha) {
  float reach_squared = square(1.0f + sqrt(max(1.0f - n_dot_v * n_dot_v, 0.0f)));
  return (1.0f - alpha * alpha) * reach_squared / (reach_squared + square(alpha * n_dot_v));
}

// The pdf of sample_visible_normal(), over the distribution and the eye's cosine to the facet. With a bound of 1, it is
// Smith's masking over the cosine at the eye.
SHARED float visible_normal_scale(float n_dot_v, float alpha, float cap_bound) {
  float alpha_squared = alpha * alpha;
  return 2.0f / (cap_bound * n_dot_v + sqrt(alpha_squared + (1.0f - alpha_squared) * n_dot_v * n_dot_v));
}

// A microfacet normal about +Z, with a pdf of the distribution times its cosine.
SHARED vec3 sample_ggx_normal(vec2 u, float alpha) {
  return normalize(vec3(on_circle(u.y) * (alpha * sqrt(u.x / (1.0f - u.x))), 1.0f));
}

// A microfacet normal that the eye sees (Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with Spherical Caps").
// It lies further into the distribution's tail as u.x rises. With a `cap_bound` of 1, it may be any of them.
SHARED vec3 sample_visible_normal(vec2 u, mat3 basis, vec3 to_eye, vec2 alphas, float cap_bound) {
  vec3 stretch = vec3(alphas, 1.0f);
  vec3 stretched_eye = normalize(to_eye * basis * stretch);
  vec3 halfway = sample_cone(u, 1.0f + cap_bound * stretched_eye.z) + stretched_eye;
  return basis * normalize_or(halfway * stretch, vec3(0.0f, 0.0f, 1.0f));
}

SHARED vec3 sample_visible_normal(vec2 u, vec3 normal, vec3 to_eye, float alpha, float cap_bound) {
  return sample_visible_normal(u, basis_around(normal), to_eye, vec2(alpha), cap_bound);
}

// The reflectance of a dielectric, head on. `eta` is the far side's index of refraction over the near side's.
SHARED float fresnel_f0(float eta) {
  return square((eta - 1.0f) / (eta + 1.0f));
}

// Schlick 1994: Fresnel reflectance is mix(f0, 1, this).
SHARED float schlick_weight(float cosine) {
  float x = saturate(1.0f - cosine);
  return square(square(x)) * x;
}

// The square of eta times the cosine of the refracted ray. It is 0 or less past the critical angle.
SHARED float refraction_discriminant(float cosine, float eta) {
  return square(eta) - 1.0f + square(cosine);
}

// Exact, for unpolarised light.
SHARED float dielectric_fresnel(float cosine, float eta) {
  float discriminant = refraction_discriminant(cosine, eta);
  if (discriminant <= 0.0f) return 1.0f;
  float root = sqrt(discriminant);
  return 0.5f * (square((cosine - root) / (cosine + root)) +
                 square((square(eta) * cosine - root) / (square(eta) * cosine + root)));
}

SHARED_END
#endif
