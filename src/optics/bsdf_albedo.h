// The directional albedo of each lobe: the share of a uniform sky that it sends to the eye. A lobe's tint is linear in
// the Fresnel weight, so one table by view cosine and roughness serves every material (the split sum of Karis 2013).
#ifndef RUSHLIGHT_OPTICS_BSDF_ALBEDO_H
#define RUSHLIGHT_OPTICS_BSDF_ALBEDO_H

#include "optics/bsdf.h"

SHARED_BEGIN

// An entry of that table.
struct LobeIntegrals {
  float ggx_albedo;       // With no Fresnel term.
  float specular_weight;  // The mean schlick_weight() over the GGX lobe,
  float diffuse_weight;   // and over the cosine lobe.
};

SHARED LobeIntegrals integrate_lobes(float n_dot_v, float roughness) {
  const uint count = 1024u;  // It leaves errors of a few parts in a thousand.
  float alpha = ggx_alpha(roughness);
  vec3 to_eye = vec3(sqrt(1.0f - n_dot_v * n_dot_v), 0.0f, n_dot_v);
  vec3 sum = vec3(0.0f);
  for (uint index = 0u; index < count; ++index) {
    vec2 u = hammersley(index, count);
    vec3 halfway = sample_ggx_normal(u, alpha);
    float v_dot_h = saturate(dot(to_eye, halfway));
    float n_dot_l = saturate(reflect(-to_eye, halfway).z);
    float ggx = smith_visibility(n_dot_v, n_dot_l, alpha) * 4.0f * n_dot_l * v_dot_h / halfway.z;
    sum += vec3(ggx, ggx * schlick_weight(v_dot_h), schlick_weight(dot(to_eye, normalize(to_eye + sample_cosine(u)))));
  }
  LobeIntegrals integrals = {min(sum.x / float(count), 1.0f), sum.y / sum.x, sum.z / float(count)};
  return integrals;
}

// Of either diffuse lobe, for its mean fresnel_weight().
SHARED vec3 diffuse_albedo(SHARED_IN(Bsdf) bsdf, uint lobe, float weight) {
  if (bsdf.is_lambertian) return bsdf.base.base_color;
  // The cosine lobe in rings, closer together near the horizon, where the limit falls.
  const vec4 cosines = vec4(0.1f, 0.225f, 0.404f, 0.778f);
  const vec4 shares = vec4(0.0225f, 0.0675f, 0.16f, 0.75f);
  float unlimited = specular_transmittance(bsdf.base, weight);
  float mean = unlimited;
  if (unlimited > diffuse_limit(bsdf, cosines[0])) {
    SHARED_UNROLL for (int ring = 0; ring < 4; ++ring) {
      mean -= shares[ring] * max(unlimited - diffuse_limit(bsdf, cosines[ring]), 0.0f);
    }
  }
  return base_lobe_color(bsdf, lobe) * under_film(bsdf, mean);
}

// At which to look a lobe up in that table. A drawn-out lobe counts mostly as it lies along the eye's way.
SHARED float table_roughness(SHARED_IN(Bsdf) bsdf, uint lobe) {
  if (!is_anisotropic(bsdf, lobe)) return lobe_roughness(bsdf, lobe);
  vec3 eye = bsdf.to_eye * anisotropy_frame(bsdf);
  vec2 alphas = anisotropic_alphas(bsdf.base.roughness, bsdf.layers.anisotropy);
  float along = square(eye.x) / max(square(eye.x) + square(eye.y), 1e-12f);
  return sqrt(mix(alphas.y, alphas.x, mix(0.05f, 1.0f, along)));
}

// `integrals` are for the lobe's own normal and table_roughness(). The transmitted lobe's albedo is that of a thin
// sheet, which passes what its facets do not reflect.
SHARED vec3 lobe_albedo(SHARED_IN(Bsdf) bsdf, uint lobe, LobeIntegrals integrals) {
  if (is_glossy_reflection(lobe))
    return lobe_tint(bsdf, lobe, integrals.specular_weight) *
           (is_anisotropic(bsdf, lobe) ? single_scattering_albedo(bsdf) : integrals.ggx_albedo);
  if (is_sheen(lobe)) return sheen_albedo(bsdf);
  if (is_diffuse(lobe)) return diffuse_albedo(bsdf, lobe, integrals.diffuse_weight);
  return lobe_tint(bsdf, lobe, integrals.specular_weight) / (1.0f + bsdf.glass_gain);
}

// An estimate of the whole albedo that needs no table, for light that has already bounced.
SHARED vec3 approximate_albedo(SHARED_IN(Reflectance) base) {
  return mix(base.base_color, vec3(1.0f), COMMON_DIELECTRIC_F0 * base.specular * (1.0f - base.metallic));
}

// The middle of a rough lobe leans from the mirror direction towards the normal (Lagarde and de Rousiers 2014).
SHARED vec3 dominant_direction(vec3 normal, vec3 to_eye, float roughness) {
  float alpha = min(roughness * roughness, 1.0f);
  return normalize(mix(normal, reflect(-to_eye, normal), (1.0f - alpha) * (sqrt(1.0f - alpha) + alpha)));
}

// That of a lobe where it is narrowest, which says how sharp a picture of the sky it needs.
SHARED float sharpest_roughness(SHARED_IN(Bsdf) bsdf, uint lobe) {
  return is_anisotropic(bsdf, lobe) ? bsdf.base.roughness : lobe_roughness(bsdf, lobe);
}

// A drawn-out lobe reflects much as a round one whose normal leans, along the grain, to face the eye (McAuley 2015).
// Sheen takes its light from low on the eye's side.
SHARED vec3 dominant_direction(SHARED_IN(Bsdf) bsdf, uint lobe) {
  vec3 normal = lobe_normal(bsdf, lobe);
  if (is_sheen(lobe)) return normalize(bsdf.to_eye + normal * (1.0f - dot(normal, bsdf.to_eye)));
  if (is_anisotropic(bsdf, lobe)) {
    vec3 across = anisotropy_frame(bsdf)[1];
    vec3 leaning = normalize_or(bsdf.to_eye - across * dot(across, bsdf.to_eye), normal);
    normal = normalize(mix(normal, leaning, square(bsdf.layers.anisotropy) * (1.0f - bsdf.base.roughness) * 0.5f));
  }
  return dominant_direction(normal, bsdf.to_eye, lobe_roughness(bsdf, lobe));
}

SHARED_END
#endif
