// The BSDF's record, and what each of its lobes is: its number, its side, its normal and its width. Renderers go
// through the lobes by number, so a new one needs a case in each of these functions.
#ifndef RUSHLIGHT_OPTICS_LOBES_H
#define RUSHLIGHT_OPTICS_LOBES_H

#include "optics/layers.h"
#include "optics/multiple_scattering.h"

SHARED_BEGIN

SHARED_CONSTANT uint LOBE_DIFFUSE = 0u;
SHARED_CONSTANT uint LOBE_SPECULAR = 1u;
SHARED_CONSTANT uint LOBE_TRANSMISSION = 2u;
SHARED_CONSTANT uint FIRST_EXTRA_LOBE = 3u;
SHARED_CONSTANT uint LOBE_CLEARCOAT = 3u;
SHARED_CONSTANT uint LOBE_SHEEN = 4u;
SHARED_CONSTANT uint LOBE_DIFFUSE_TRANSMISSION = 5u;
SHARED_CONSTANT uint MOST_LOBES = 6u;
SHARED_CONSTANT uint LOBE_COUNT = WITH_RARE_LAYERS ? MOST_LOBES : LOBE_SHEEN;

SHARED_CONSTANT float COMMON_DIELECTRIC_F0 = 0.04f;  // At glTF's default index, 1.5, which every clearcoat has.
// Indices closer than this bend no ray, and would leave the half vector undefined.
SHARED_CONSTANT float MIN_INDEX_CONTRAST = 1e-4f;
// It keeps quotients finite for a surface that is seen exactly edge on.
SHARED_CONSTANT float MIN_VIEW_COSINE = 1e-6f;

// Its directions are unit, and its normals are on the eye's side.
struct Bsdf {
  vec3 normal;
  vec3 to_eye;
  Reflectance base;
  ExtraLayers layers;
  float eta;  // The far side's index of refraction over the near side's; 1 for a thin sheet.
  // Light that meets more than one facet, for each part that meets one: see multiple_scattering.h.
  float metal_gain;
  float glass_gain;
  bool bounds_volume;  // Then Fresnel's own equations take the place of Schlick's.
  bool is_lambertian;  // A shortcut for CPUs, which changes no value. On a GPU its branches would cost more.
};

SHARED bool is_sheen(uint lobe) {
  return WITH_RARE_LAYERS && lobe == LOBE_SHEEN;
}

SHARED bool is_diffuse_transmission(uint lobe) {
  return WITH_RARE_LAYERS && lobe == LOBE_DIFFUSE_TRANSMISSION;
}

// On either side.
SHARED bool is_diffuse(uint lobe) {
  return lobe == LOBE_DIFFUSE || is_diffuse_transmission(lobe);
}

SHARED bool crosses_surface(uint lobe) {
  return lobe == LOBE_TRANSMISSION || is_diffuse_transmission(lobe);
}

// Those with the shape of GGX.
SHARED bool is_glossy_reflection(uint lobe) {
  return lobe == LOBE_SPECULAR || lobe == LOBE_CLEARCOAT;
}

// Those and the sheen: all that is reflected above the diffuse base.
SHARED bool is_surface_reflection(uint lobe) {
  return is_glossy_reflection(lobe) || is_sheen(lobe);
}

SHARED bool has_lobe(SHARED_IN(Bsdf) bsdf, uint lobe) {
  if (lobe == LOBE_SPECULAR)
    return bsdf.base.specular > 0.0f || bsdf.base.metallic > 0.0f || bsdf.bounds_volume || is_iridescent(bsdf.layers);
  if (lobe == LOBE_TRANSMISSION) return bsdf.base.transmission > 0.0f;
  if (lobe == LOBE_CLEARCOAT) return bsdf.layers.clearcoat_share > 0.0f;
  if (is_sheen(lobe)) return has_sheen(bsdf.layers);
  if (is_diffuse_transmission(lobe)) return transmits_diffusely(bsdf.layers);
  return true;
}

SHARED bool is_lit_from_behind(SHARED_IN(Bsdf) bsdf) {
  return bsdf.base.transmission > 0.0f || transmits_diffusely(bsdf.layers);
}

// A bit for each of those that it has.
SHARED uint glossy_lobes(SHARED_IN(Bsdf) bsdf) {
  uint lobes = 0u;
  SHARED_UNROLL for (uint lobe = 0u; lobe < LOBE_COUNT; ++lobe) {
    if (is_glossy_reflection(lobe) && has_lobe(bsdf, lobe)) lobes |= 1u << lobe;
  }
  return lobes;
}

// The outermost of them.
SHARED uint top_glossy_lobe(SHARED_IN(Bsdf) bsdf) {
  return has_lobe(bsdf, LOBE_CLEARCOAT) ? LOBE_CLEARCOAT : LOBE_SPECULAR;
}

SHARED vec3 lobe_normal(SHARED_IN(Bsdf) bsdf, uint lobe) {
  if (is_diffuse_transmission(lobe)) return -bsdf.normal;
  return lobe == LOBE_CLEARCOAT ? bsdf.layers.clearcoat_normal : bsdf.normal;
}

SHARED bool is_anisotropic(SHARED_IN(Bsdf) bsdf, uint lobe) {
  return lobe == LOBE_SPECULAR && is_anisotropic(bsdf.layers);
}

// Along the direction of anisotropy, and across it.
SHARED vec2 anisotropic_alphas(float roughness, float anisotropy) {
  float alpha = square(roughness);
  return max(vec2(mix(alpha, 1.0f, square(anisotropy)), alpha), MIN_GGX_ALPHA);
}

// That of a round lobe which stands in for it.
SHARED float mean_roughness(float roughness, float anisotropy) {
  return 0.5f * (roughness + sqrt(mix(square(roughness), 1.0f, square(anisotropy))));
}

// Columns: the direction of anisotropy, the one across it, and the normal.
SHARED mat3 anisotropy_frame(SHARED_IN(Bsdf) bsdf) {
  vec3 across = cross(bsdf.normal, bsdf.layers.anisotropy_direction);
  // A mesh with no coordinates has no tangent.
  if (dot(across, across) < 1e-6f) return basis_around(bsdf.normal);
  across = normalize(across);
  return mat3(cross(across, bsdf.normal), across, bsdf.normal);
}

// In that frame.
SHARED vec3 local_eye(SHARED_IN(Bsdf) bsdf, mat3 frame) {
  vec3 eye = bsdf.to_eye * frame;
  eye.z = max(eye.z, MIN_VIEW_COSINE);
  return eye;
}

SHARED float lobe_roughness(SHARED_IN(Bsdf) bsdf, uint lobe) {
  if (is_sheen(lobe) || is_diffuse_transmission(lobe)) return 1.0f;
  if (is_anisotropic(bsdf, lobe)) return mean_roughness(bsdf.base.roughness, bsdf.layers.anisotropy);
  return lobe == LOBE_CLEARCOAT ? bsdf.layers.clearcoat_roughness : bsdf.base.roughness;
}

// A smooth lobe is sampled in one direction only. evaluate_lobe() widens it enough to show a punctual light.
SHARED bool is_smooth(SHARED_IN(Bsdf) bsdf, uint lobe) {
  if (lobe == LOBE_DIFFUSE) return false;
  if (lobe == LOBE_TRANSMISSION && bsdf.bounds_volume && bsdf.eta == 1.0f) return true;
  return square(lobe_roughness(bsdf, lobe)) <= MIN_GGX_ALPHA;
}

// Of the specular lobe, with no Fresnel term, for light that meets one facet.
SHARED float single_scattering_albedo(SHARED_IN(Bsdf) bsdf) {
  if (is_anisotropic(bsdf.layers))
    return anisotropic_ggx_albedo(local_eye(bsdf, anisotropy_frame(bsdf)),
                                  anisotropic_alphas(bsdf.base.roughness, bsdf.layers.anisotropy));
  return ggx_albedo(max(dot(bsdf.normal, bsdf.to_eye), MIN_VIEW_COSINE), ggx_alpha(bsdf.base.roughness));
}

// For a thin sheet, once its directions are known. An opaque non-metal reflects too little to gain anything.
SHARED void add_multiple_scattering(SHARED_INOUT(Bsdf) bsdf) {
  if ((bsdf.base.metallic == 0.0f && bsdf.base.transmission == 0.0f) || is_smooth(bsdf, LOBE_SPECULAR)) return;
  bsdf.metal_gain = 1.0f / single_scattering_albedo(bsdf) - 1.0f;
  bsdf.glass_gain = bsdf.metal_gain;
  if (is_anisotropic(bsdf.layers))
    bsdf.glass_gain =
        1.0f / ggx_albedo(max(dot(bsdf.normal, bsdf.to_eye), MIN_VIEW_COSINE), ggx_alpha(bsdf.base.roughness)) - 1.0f;
  if (is_smooth(bsdf, LOBE_TRANSMISSION)) bsdf.glass_gain = 0.0f;
}

// A thin sheet, until set_volume_boundary() says otherwise.
SHARED Bsdf make_bsdf(SHARED_IN(Reflectance) base, SHARED_IN(ExtraLayers) layers, vec3 normal, vec3 to_eye) {
  Bsdf bsdf = {normal, to_eye, base, layers, 1.0f, 0.0f, 0.0f, false, false};
#ifdef __cplusplus
  bsdf.is_lambertian =
      base.specular == 0.0f && base.metallic == 0.0f && base.transmission == 0.0f && !has_extra_layers(layers);
#endif
  add_multiple_scattering(bsdf);
  return bsdf;
}

// `ior` is the material's own, against air.
SHARED void set_volume_boundary(SHARED_INOUT(Bsdf) bsdf, float eta, float ior) {
  bsdf.eta = abs(eta - 1.0f) < MIN_INDEX_CONTRAST ? 1.0f : eta;
  bsdf.bounds_volume = true;
  bsdf.is_lambertian = false;
  float n_dot_v = max(dot(bsdf.normal, bsdf.to_eye), MIN_VIEW_COSINE);
  if (is_iridescent(bsdf.layers) && bsdf.eta < 1.0f) {
    float discriminant = refraction_discriminant(n_dot_v, bsdf.eta);
    reflect_off_film(bsdf.layers, bsdf.base, min(sqrt(max(discriminant, 0.0f)) / bsdf.eta, 1.0f));
    if (discriminant <= 0.0f) bsdf.layers.iridescence = 0.0f;
  }
  // From within, the facets that reflect everything must be those that refract nothing, and refraction is round.
  if (is_anisotropic(bsdf.layers) && bsdf.eta < 1.0f) {
    bsdf.layers.anisotropy = 0.0f;
    bsdf.metal_gain = bsdf.glass_gain;
  }
  // Between two media, only their ratio reflects.
  if (ior > 1.0f)
    bsdf.base.dielectric_f0 = min(bsdf.base.dielectric_f0 * (fresnel_f0(bsdf.eta) / fresnel_f0(ior)), 1.0f);

  bsdf.glass_gain = 0.0f;
  if (is_smooth(bsdf, LOBE_TRANSMISSION)) return;
  // The albedo is for Fresnel's own terms. A boundary that reflects more or less than they say loses another share.
  float ratio = max_component(bsdf.base.dielectric_f0) / fresnel_f0(bsdf.eta);
  float likeness = bsdf.base.specular * min(ratio, 1.0f / max(ratio, 1.0f)) *
                   (WITH_RARE_LAYERS ? (1.0f - bsdf.layers.iridescence) * (1.0f - bsdf.layers.anisotropy) : 1.0f);
  bsdf.glass_gain =
      1.0f / mix(1.0f, dielectric_albedo(n_dot_v, ggx_alpha(bsdf.base.roughness), bsdf.eta), likeness) - 1.0f;
}

SHARED_END
#endif
