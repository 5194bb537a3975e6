// glTF's material at one point, seen from one side: appendix B of the specification, with KHR_materials_specular, _ior,
// _transmission, _volume and _clearcoat. It is a sum of lobes. Renderers go through them by number and name only the
// first three, so a new layer is a member of ExtraLayers and a case in each of the functions that describe a lobe.
//
// bsdf_sampling.h samples it, bsdf_albedo.h integrates it, and material_sample.h makes it from a material.
#ifndef RUSHLIGHT_OPTICS_BSDF_H
#define RUSHLIGHT_OPTICS_BSDF_H

#include "optics/microfacet.h"

SHARED_BEGIN

SHARED_CONSTANT uint LOBE_DIFFUSE = 0u;
SHARED_CONSTANT uint LOBE_SPECULAR = 1u;
SHARED_CONSTANT uint LOBE_TRANSMISSION = 2u;
SHARED_CONSTANT uint FIRST_EXTRA_LOBE = 3u;
SHARED_CONSTANT uint LOBE_CLEARCOAT = 3u;
SHARED_CONSTANT uint LOBE_COUNT = 4u;

SHARED_CONSTANT float COMMON_DIELECTRIC_F0 = 0.04f;  // At glTF's default index, 1.5, which every clearcoat has.
// Indices closer than this bend no ray, and would leave the half vector undefined.
SHARED_CONSTANT float MIN_INDEX_CONTRAST = 1e-4f;
// It keeps quotients finite for a surface that is seen exactly edge on.
SHARED_CONSTANT float MIN_VIEW_COSINE = 1e-6f;

// The layers that every material has, with its maps applied.
struct Reflectance {
  vec3 base_color;
  float metallic;
  vec3 dielectric_f0;
  float specular;  // The weight of a non-metal's specular layer.
  float roughness;
  float transmission;  // The share of a non-metal's base that passes light on instead of diffusing it.
};

// The layers that few materials have.
struct ExtraLayers {
  float clearcoat_share;  // Of the light that goes to the eye: the coat's weight times its Fresnel term.
  float clearcoat_roughness;
  vec3 clearcoat_normal;
};

// Its directions are unit, and its normals are on the eye's side.
struct Bsdf {
  vec3 normal;
  vec3 to_eye;
  Reflectance base;
  ExtraLayers layers;
  float eta;           // The far side's index of refraction over the near side's; 1 for a thin sheet.
  bool bounds_volume;  // Then Fresnel's own equations take the place of Schlick's.
  bool is_lambertian;  // A shortcut for CPUs, which changes no value. On a GPU its branches would cost more.
};

SHARED ExtraLayers no_extra_layers() {
  ExtraLayers layers = {0.0f, 0.0f, vec3(0.0f)};
  return layers;
}

SHARED bool has_extra_layers(SHARED_IN(ExtraLayers) layers) {
  return layers.clearcoat_share > 0.0f;
}

// The share of the light from below them, reflected or emitted, that gets to the eye.
SHARED float extra_layers_transmittance(SHARED_IN(ExtraLayers) layers) {
  return 1.0f - layers.clearcoat_share;
}

// A thin sheet, until set_volume_boundary() says otherwise.
SHARED Bsdf make_bsdf(SHARED_IN(Reflectance) base, SHARED_IN(ExtraLayers) layers, vec3 normal, vec3 to_eye) {
  Bsdf bsdf = {normal, to_eye, base, layers, 1.0f, false, false};
#ifdef __cplusplus
  bsdf.is_lambertian =
      base.specular == 0.0f && base.metallic == 0.0f && base.transmission == 0.0f && !has_extra_layers(layers);
#endif
  return bsdf;
}

// `ior` is the material's own, against air.
SHARED void set_volume_boundary(SHARED_INOUT(Bsdf) bsdf, float eta, float ior) {
  bsdf.eta = abs(eta - 1.0f) < MIN_INDEX_CONTRAST ? 1.0f : eta;
  bsdf.bounds_volume = true;
  bsdf.is_lambertian = false;
  // Between two media, only their ratio reflects.
  if (ior > 1.0f)
    bsdf.base.dielectric_f0 = min(bsdf.base.dielectric_f0 * (fresnel_f0(bsdf.eta) / fresnel_f0(ior)), 1.0f);
}

SHARED bool has_lobe(SHARED_IN(Bsdf) bsdf, uint lobe) {
  if (lobe == LOBE_SPECULAR) return bsdf.base.specular > 0.0f || bsdf.base.metallic > 0.0f || bsdf.bounds_volume;
  if (lobe == LOBE_TRANSMISSION) return bsdf.base.transmission > 0.0f;
  if (lobe == LOBE_CLEARCOAT) return bsdf.layers.clearcoat_share > 0.0f;
  return true;
}

SHARED bool is_glossy_reflection(uint lobe) {
  return lobe == LOBE_SPECULAR || lobe == LOBE_CLEARCOAT;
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
  return lobe == LOBE_CLEARCOAT ? bsdf.layers.clearcoat_normal : bsdf.normal;
}

SHARED float lobe_roughness(SHARED_IN(Bsdf) bsdf, uint lobe) {
  return lobe == LOBE_CLEARCOAT ? bsdf.layers.clearcoat_roughness : bsdf.base.roughness;
}

// A smooth lobe is sampled in one direction only. evaluate_lobe() widens it enough to show a punctual light.
SHARED bool is_smooth(SHARED_IN(Bsdf) bsdf, uint lobe) {
  if (lobe == LOBE_DIFFUSE) return false;
  if (lobe == LOBE_TRANSMISSION && bsdf.bounds_volume && bsdf.eta == 1.0f) return true;
  return square(lobe_roughness(bsdf, lobe)) <= MIN_GGX_ALPHA;
}

// How far Fresnel reflectance has risen from its value head on to 1, at a cosine to a microfacet.
SHARED float fresnel_weight(SHARED_IN(Bsdf) bsdf, float cosine) {
  if (!bsdf.bounds_volume) return schlick_weight(cosine);
  float f0 = fresnel_f0(bsdf.eta);
  return saturate((dielectric_fresnel(cosine, bsdf.eta) - f0) / (1.0f - f0));
}

// The colour of the specular layer, for a fresnel_weight().
SHARED vec3 specular_fresnel(SHARED_IN(Reflectance) base, float weight) {
  return mix(base.specular * mix(base.dielectric_f0, vec3(1.0f), weight), mix(base.base_color, vec3(1.0f), weight),
             base.metallic);
}

// The share of light that gets under a non-metal's specular layer, to be diffused or transmitted.
SHARED float specular_transmittance(SHARED_IN(Reflectance) base, float weight) {
  return 1.0f - base.specular * mix(max_component(base.dielectric_f0), 1.0f, weight);
}

// What the metal, the extra layers and the other of the two leave to the diffuse or the transmitted lobe.
SHARED float base_lobe_share(SHARED_IN(Bsdf) bsdf, uint lobe) {
  float share = lobe == LOBE_TRANSMISSION ? bsdf.base.transmission : 1.0f - bsdf.base.transmission;
  return (1.0f - bsdf.base.metallic) * share * extra_layers_transmittance(bsdf.layers);
}

// What a lobe's shape is multiplied by, for a fresnel_weight().
SHARED vec3 lobe_tint(SHARED_IN(Bsdf) bsdf, uint lobe, float weight) {
  if (lobe == LOBE_CLEARCOAT) return vec3(bsdf.layers.clearcoat_share);
  if (lobe == LOBE_SPECULAR) return specular_fresnel(bsdf.base, weight) * extra_layers_transmittance(bsdf.layers);
  return bsdf.base.base_color * (specular_transmittance(bsdf.base, weight) * base_lobe_share(bsdf, lobe));
}

// The same, at the eye's cosine to a microfacet.
SHARED vec3 lobe_color(SHARED_IN(Bsdf) bsdf, uint lobe, float cosine) {
  float weight = fresnel_weight(bsdf, cosine);
  // Past the critical angle nothing gets out, however weak the specular layer is.
  if (bsdf.bounds_volume && refraction_discriminant(cosine, bsdf.eta) <= 0.0f) {
    if (lobe == LOBE_TRANSMISSION) return vec3(0.0f);
    if (lobe == LOBE_SPECULAR) return lobe_tint(bsdf, lobe, weight) + lobe_tint(bsdf, LOBE_TRANSMISSION, weight);
  }
  return lobe_tint(bsdf, lobe, weight);
}

// glTF dims the diffuse lobe by Fresnel's term at the half vector, which leaves it too much where the specular layer
// reflects most: smooth white plastic would give back one and a half times its light near grazing. So its brightest
// channel is held to what that layer leaves, at the lower of the two cosines, and the others keep their ratios to it.
// Elsewhere it is glTF's, and it stays reciprocal.
//
// This is that limit on specular_transmittance().
// The numbers are fitted to the layer's albedo, and the energy test holds them to it. The limit rises with the cosine.
SHARED float diffuse_limit(SHARED_IN(Bsdf) bsdf, float n_dot_l) {
  float cosine = min(dot(bsdf.normal, bsdf.to_eye), n_dot_l);
  float alpha = ggx_alpha(bsdf.base.roughness);
  // The facets of a rough surface that is seen edge on are not edge on themselves.
  float edge_on = (1.0f + 1.35f * (alpha - MIN_GGX_ALPHA)) / (1.0f + 3.3f * (alpha - MIN_GGX_ALPHA));
  float facet_cosine = max(cosine, 1.0f - edge_on + edge_on * (0.5f + 0.26f * bsdf.base.roughness) * cosine);
  float weight = schlick_weight(facet_cosine);
  if (bsdf.bounds_volume) weight = max(weight, fresnel_weight(bsdf, facet_cosine));
  // Some facets are tilted further. From inside a volume, those past the critical angle reflect everything.
  float tail = min(alpha, 0.003f);
  if (bsdf.eta < 1.0f) tail = 1.0f / (1.0f + square(max(cosine - sqrt(1.0f - square(bsdf.eta)), 0.0f) / alpha));

  // It is linear in the weight. What no light changes is grouped, so that a compiler lifts it out of a loop over them.
  float f0 = max_component(bsdf.base.dielectric_f0);
  float scale = 1.0f / max(max_component(bsdf.base.base_color), 1e-6f);
  float per_weight = scale * bsdf.base.specular * (1.0f - f0);
  // Facets shadow each other, which takes back at least this much of what they reflect.
  float shadowed = (0.65f * per_weight * f0 * alpha * alpha) * (cosine * (2.0f - cosine));
  return scale * specular_transmittance(bsdf.base, tail) + shadowed - per_weight * (1.0f - tail) * weight;
}

// What the specular layer leaves to the diffuse lobe, of the light from a direction.
SHARED float diffuse_transmittance(SHARED_IN(Bsdf) bsdf, vec3 to_light) {
  float weight = fresnel_weight(bsdf, dot(bsdf.to_eye, normalize_or(bsdf.to_eye + to_light, bsdf.normal)));
  return min(specular_transmittance(bsdf.base, weight), diffuse_limit(bsdf, max(dot(bsdf.normal, to_light), 0.0f)));
}

SHARED vec3 diffuse_color(SHARED_IN(Bsdf) bsdf, vec3 to_light) {
  if (bsdf.is_lambertian) return bsdf.base.base_color;
  return bsdf.base.base_color * base_lobe_share(bsdf, LOBE_DIFFUSE) * diffuse_transmittance(bsdf, to_light);
}

struct LobeValue {
  vec3 value;  // The BSDF times the cosine at the light: cd/m² towards the eye for each lux across the light's beam.
  float pdf;   // With which sample_lobe() gives the direction.
};

SHARED LobeValue evaluate_lobe(SHARED_IN(Bsdf) bsdf, uint lobe, vec3 to_light) {
  vec3 normal = lobe_normal(bsdf, lobe);
  float n_dot_l = max(lobe == LOBE_TRANSMISSION ? -dot(normal, to_light) : dot(normal, to_light), 0.0f);
  LobeValue result = {vec3(0.0f), 0.0f};
  if (lobe == LOBE_DIFFUSE) {
    result.pdf = n_dot_l * (1.0f / PI);
    result.value = diffuse_color(bsdf, to_light) * result.pdf;
    return result;
  }

  // A thin sheet passes on the mirror image of what it would reflect.
  bool refracts = lobe == LOBE_TRANSMISSION && bsdf.eta != 1.0f;
  if (lobe == LOBE_TRANSMISSION && !refracts) to_light = reflect(to_light, normal);
  vec3 halfway = normalize_or(bsdf.to_eye + (refracts ? to_light * bsdf.eta : to_light), normal);
  if (refracts && dot(halfway, normal) < 0.0f) halfway = -halfway;
  float v_dot_h = dot(bsdf.to_eye, halfway);
  float alpha = ggx_alpha(lobe_roughness(bsdf, lobe));
  float distribution = ggx_distribution(normal, halfway, alpha);
  if (refracts) {
    float l_dot_h = dot(to_light, halfway);
    if (v_dot_h <= 0.0f || l_dot_h >= 0.0f) return result;
    // The Jacobian from facets to directions, over that of a reflection (Walter et al. 2007).
    distribution *= -4.0f * l_dot_h * v_dot_h * square(bsdf.eta / (v_dot_h + bsdf.eta * l_dot_h));
  }
  float n_dot_v = max(dot(normal, bsdf.to_eye), MIN_VIEW_COSINE);
  result.value = lobe_color(bsdf, lobe, v_dot_h) * (distribution * smith_visibility(n_dot_v, n_dot_l, alpha) * n_dot_l);
  float cap_bound = refracts ? 1.0f : reflecting_cap_bound(n_dot_v, alpha);
  result.pdf = n_dot_l > 0.0f ? 0.25f * distribution * visible_normal_scale(n_dot_v, alpha, cap_bound) : 0.0f;
  return result;
}

// Whether a punctual light shows in a lobe. Clear glass does not glow with one that is behind it.
SHARED bool shows_punctual_lights(SHARED_IN(Bsdf) bsdf, uint lobe) {
  return has_lobe(bsdf, lobe) && !(lobe == LOBE_TRANSMISSION && is_smooth(bsdf, lobe));
}

// The sum of the lobes' values, for a punctual light.
SHARED vec3 evaluate_bsdf(SHARED_IN(Bsdf) bsdf, vec3 to_light) {
  // With no branch between them, these two share their half vector and Fresnel weight.
  vec3 sum = evaluate_lobe(bsdf, LOBE_DIFFUSE, to_light).value + evaluate_lobe(bsdf, LOBE_SPECULAR, to_light).value;
  SHARED_UNROLL for (uint lobe = LOBE_TRANSMISSION; lobe < LOBE_COUNT; ++lobe) {
    if (shows_punctual_lights(bsdf, lobe)) sum += evaluate_lobe(bsdf, lobe, to_light).value;
  }
  return sum;
}

// What a surface lets through of a shadow ray, which goes straight on and is not reflected.
SHARED vec3 shadow_transmittance(SHARED_IN(Reflectance) base) {
  return base.transmission * (1.0f - base.metallic) * base.base_color;
}

SHARED_END
#endif
