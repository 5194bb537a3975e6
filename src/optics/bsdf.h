// glTF's material at one point, seen from one side: appendix B of the specification, with its KHR_materials extensions.
// It is the sum of the lobes in lobes.h, and this file has their values.
//
// bsdf_sampling.h samples it, bsdf_albedo.h integrates it, and material_sample.h makes it from a material.
#ifndef RUSHLIGHT_OPTICS_BSDF_H
#define RUSHLIGHT_OPTICS_BSDF_H

#include "optics/lobes.h"
#include "optics/sheen.h"

SHARED_BEGIN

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

// What the metal, the extra layers and the other two leave to the diffuse lobe or to a transmitted one.
SHARED float base_lobe_share(SHARED_IN(Bsdf) bsdf, uint lobe) {
  float share = lobe == LOBE_TRANSMISSION ? bsdf.base.transmission : 1.0f - bsdf.base.transmission;
  if (WITH_RARE_LAYERS && lobe != LOBE_TRANSMISSION)
    share *= lobe == LOBE_DIFFUSE ? 1.0f - bsdf.layers.diffuse_transmission : bsdf.layers.diffuse_transmission;
  return (1.0f - bsdf.base.metallic) * share * extra_layers_transmittance(bsdf.layers);
}

// Of one of those three.
SHARED vec3 base_lobe_color(SHARED_IN(Bsdf) bsdf, uint lobe) {
  return (is_diffuse_transmission(lobe) ? bsdf.layers.diffuse_transmission_color : bsdf.base.base_color) *
         base_lobe_share(bsdf, lobe);
}

// The share of light that gets to them, from what would without a film.
SHARED float under_film(SHARED_IN(Bsdf) bsdf, float transmittance) {
  return WITH_RARE_LAYERS ? mix(transmittance, bsdf.layers.film_transmittance, bsdf.layers.iridescence) : transmittance;
}

// Each further facet of a metal tints the light again.
SHARED vec3 specular_tint(SHARED_IN(Bsdf) bsdf, float weight) {
  float glass = 1.0f + bsdf.base.transmission * bsdf.glass_gain;
  vec3 tint = mix((glass * bsdf.base.specular) * mix(bsdf.base.dielectric_f0, vec3(1.0f), weight),
                  mix(bsdf.base.base_color, vec3(1.0f), weight) * (1.0f + bsdf.base.base_color * bsdf.metal_gain),
                  bsdf.base.metallic);
  if (!is_iridescent(bsdf.layers)) return tint;
  vec3 film = bsdf.layers.film_reflectance;
  return mix(tint, film * mix(vec3(glass), 1.0f + film * bsdf.metal_gain, bsdf.base.metallic), bsdf.layers.iridescence);
}

// What a lobe's shape is multiplied by, for a fresnel_weight().
SHARED vec3 lobe_tint(SHARED_IN(Bsdf) bsdf, uint lobe, float weight) {
  if (lobe == LOBE_CLEARCOAT) return vec3(bsdf.layers.clearcoat_share);
  if (is_sheen(lobe)) return bsdf.layers.sheen_color * clearcoat_transmittance(bsdf.layers);
  if (lobe == LOBE_SPECULAR) return specular_tint(bsdf, weight) * extra_layers_transmittance(bsdf.layers);
  return base_lobe_color(bsdf, lobe) * (under_film(bsdf, specular_transmittance(bsdf.base, weight)) *
                                        (lobe == LOBE_TRANSMISSION ? 1.0f + bsdf.glass_gain : 1.0f));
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

SHARED vec3 sheen_albedo(SHARED_IN(Bsdf) bsdf) {
  return lobe_tint(bsdf, LOBE_SHEEN, 0.0f) *
         (bsdf.layers.sheen_share / max(max_component(bsdf.layers.sheen_color), 1e-20f));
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
  vec3 color = WITH_RARE_LAYERS
                   ? mix(bsdf.base.base_color, bsdf.layers.diffuse_transmission_color, bsdf.layers.diffuse_transmission)
                   : bsdf.base.base_color;
  float scale = 1.0f / max(max_component(color), 1e-6f);
  float per_weight = scale * bsdf.base.specular * (1.0f - f0);
  // Facets shadow each other, which takes back at least this much of what they reflect.
  float shadowed = (0.65f * per_weight * f0 * alpha * alpha) * (cosine * (2.0f - cosine));
  return scale * specular_transmittance(bsdf.base, tail) + shadowed - per_weight * (1.0f - tail) * weight;
}

// What the specular layer leaves to the diffuse lobe, of the light from a direction.
SHARED float diffuse_transmittance(SHARED_IN(Bsdf) bsdf, vec3 to_light) {
  float weight = fresnel_weight(bsdf, dot(bsdf.to_eye, normalize_or(bsdf.to_eye + to_light, bsdf.normal)));
  return under_film(
      bsdf, min(specular_transmittance(bsdf.base, weight), diffuse_limit(bsdf, max(dot(bsdf.normal, to_light), 0.0f))));
}

// Of either diffuse lobe. Light from behind is dimmed as its mirror image would be.
SHARED vec3 diffuse_color(SHARED_IN(Bsdf) bsdf, uint lobe, vec3 to_light) {
  if (bsdf.is_lambertian) return bsdf.base.base_color;
  if (is_diffuse_transmission(lobe)) to_light = reflect(to_light, bsdf.normal);
  return base_lobe_color(bsdf, lobe) * diffuse_transmittance(bsdf, to_light);
}

struct LobeValue {
  vec3 value;  // The BSDF times the cosine at the light: cd/m² towards the eye for each lux across the light's beam.
  float pdf;   // With which sample_lobe() gives the direction.
};

// It is widest at the horizon, so its samples are even over the hemisphere.
SHARED LobeValue evaluate_sheen(SHARED_IN(Bsdf) bsdf, vec3 to_light) {
  vec3 raised_eye = bsdf.to_eye + bsdf.normal * max(MIN_SHEEN_COSINE - dot(bsdf.normal, bsdf.to_eye), 0.0f);
  vec3 halfway = normalize_or(raised_eye + to_light, bsdf.normal);
  vec3 cosines = min(bsdf.normal * mat3(bsdf.to_eye, to_light, halfway), 1.0f);
  LobeValue result = {
      lobe_tint(bsdf, LOBE_SHEEN, 0.0f) * sheen_value(cosines.x, cosines.y, cosines.z, bsdf.layers.sheen_roughness),
      cone_pdf(1.0f)};
  return result;
}

SHARED LobeValue evaluate_anisotropic(SHARED_IN(Bsdf) bsdf, vec3 to_light) {
  mat3 frame = anisotropy_frame(bsdf);
  vec2 alphas = anisotropic_alphas(bsdf.base.roughness, bsdf.layers.anisotropy);
  vec3 eye = local_eye(bsdf, frame), light = to_light * frame;
  vec3 halfway = normalize_or(eye + light, vec3(0.0f, 0.0f, 1.0f));
  float distribution = anisotropic_ggx_distribution(halfway, alphas);
  LobeValue result = {lobe_color(bsdf, LOBE_SPECULAR, dot(eye, halfway)) *
                          (distribution * anisotropic_smith_visibility(eye, light, alphas) * max(light.z, 0.0f)),
                      0.5f * distribution / (eye.z + length(eye * vec3(alphas, 1.0f)))};
  return result;
}

SHARED LobeValue evaluate_lobe(SHARED_IN(Bsdf) bsdf, uint lobe, vec3 to_light) {
  vec3 normal = lobe_normal(bsdf, lobe);
  float n_dot_l = max(lobe == LOBE_TRANSMISSION ? -dot(normal, to_light) : dot(normal, to_light), 0.0f);
  LobeValue result = {vec3(0.0f), 0.0f};
  if (is_diffuse(lobe)) {
    result.pdf = n_dot_l * (1.0f / PI);
    result.value = diffuse_color(bsdf, lobe, to_light) * result.pdf;
    return result;
  }
  if (WITH_RARE_LAYERS && n_dot_l == 0.0f) return result;
  if (is_sheen(lobe)) return evaluate_sheen(bsdf, to_light);
  if (is_anisotropic(bsdf, lobe)) return evaluate_anisotropic(bsdf, to_light);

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
