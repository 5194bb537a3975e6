// Importance sampling of the BSDF, one lobe at a time: pick_lobe(), then sample_lobe().
#ifndef RUSHLIGHT_OPTICS_BSDF_SAMPLING_H
#define RUSHLIGHT_OPTICS_BSDF_SAMPLING_H

#include "optics/bsdf.h"

SHARED_BEGIN

// A rough lobe's facets meet the eye at other angles than the surface does, so its weight keeps clear of the ends: it
// is judged no nearer to grazing than this cosine,
SHARED_CONSTANT float MIN_ROUGH_FACET_COSINE = 0.3f;
// its reflection counts for this much even where it is black head on,
SHARED_CONSTANT float MIN_ROUGH_SPECULAR_WEIGHT = 0.01f;
// and each side of rough glass keeps this share of what passes head on.
SHARED_CONSTANT float MIN_ROUGH_GLASS_SHARE = 0.1f;
// A BSDF whose weights sum to less is black. Dividing by less could overflow.
SHARED_CONSTANT float MIN_TOTAL_LOBE_WEIGHT = 1e-20f;

// The share of samples that each lobe should get; 0 for one that the BSDF lacks.
struct LobeProbabilities {
  float of[MOST_LOBES];
  bool scatters;  // If not, all are 0.
};

SHARED LobeProbabilities no_lobes() {
  LobeProbabilities none;
  SHARED_UNROLL for (uint lobe = 0u; lobe < MOST_LOBES; ++lobe) none.of[lobe] = 0.0f;
  none.scatters = false;
  return none;
}

SHARED LobeProbabilities lobe_probabilities(SHARED_IN(Bsdf) bsdf) {
  LobeProbabilities lobes = no_lobes();
  if (bsdf.is_lambertian) {
    lobes.scatters = bsdf.base.base_color != vec3(0.0f);
    lobes.of[LOBE_DIFFUSE] = lobes.scatters ? 1.0f : 0.0f;
    return lobes;
  }
  bool is_rough = !is_smooth(bsdf, LOBE_SPECULAR);
  float cosine = max(dot(bsdf.normal, bsdf.to_eye), is_rough ? MIN_ROUGH_FACET_COSINE : MIN_VIEW_COSINE);
  lobes.of[LOBE_DIFFUSE] = sum_of(lobe_tint(bsdf, LOBE_DIFFUSE, 0.0f));
  SHARED_UNROLL for (uint lobe = LOBE_SPECULAR; lobe < LOBE_COUNT; ++lobe) {
    if (!has_lobe(bsdf, lobe)) continue;
    lobes.of[lobe] = sum_of(is_sheen(lobe)     ? sheen_albedo(bsdf)
                            : is_diffuse(lobe) ? lobe_tint(bsdf, lobe, 0.0f)
                                               : lobe_color(bsdf, lobe, cosine));
  }
  if (is_rough && has_lobe(bsdf, LOBE_SPECULAR))
    lobes.of[LOBE_SPECULAR] = max(lobes.of[LOBE_SPECULAR], MIN_ROUGH_SPECULAR_WEIGHT);
  if (is_rough && has_lobe(bsdf, LOBE_TRANSMISSION)) {
    float least = MIN_ROUGH_GLASS_SHARE * sum_of(lobe_color(bsdf, LOBE_TRANSMISSION, 1.0f));
    lobes.of[LOBE_SPECULAR] = max(lobes.of[LOBE_SPECULAR], least);
    lobes.of[LOBE_TRANSMISSION] = max(lobes.of[LOBE_TRANSMISSION], least);
  }

  float total = 0.0f;
  SHARED_UNROLL for (uint lobe = 0u; lobe < LOBE_COUNT; ++lobe) total += lobes.of[lobe];
  if (!(total > MIN_TOTAL_LOBE_WEIGHT)) return no_lobes();
  SHARED_UNROLL for (uint lobe = 0u; lobe < LOBE_COUNT; ++lobe) lobes.of[lobe] /= total;
  lobes.scatters = true;
  return lobes;
}

// Picks a lobe of a BSDF that scatters, and makes `u` uniform again.
SHARED uint pick_lobe(SHARED_IN(LobeProbabilities) lobes, SHARED_INOUT(float) u) {
  uint picked = LOBE_DIFFUSE;
  float left = u;
  SHARED_UNROLL for (uint lobe = 0u; lobe < LOBE_COUNT; ++lobe) {
    if (left < 0.0f || lobes.of[lobe] == 0.0f) continue;
    picked = lobe;
    u = min(left / lobes.of[lobe], ONE_MINUS_EPSILON);
    left -= lobes.of[lobe];
  }
  return picked;
}

// With which pick_lobe() and sample_lobe() together give a direction, by any lobe that is not smooth.
SHARED float bsdf_pdf(SHARED_IN(Bsdf) bsdf, SHARED_IN(LobeProbabilities) lobes, vec3 to_light) {
  float pdf = 0.0f;
  SHARED_UNROLL for (uint lobe = 0u; lobe < LOBE_COUNT; ++lobe) {
    if (lobes.of[lobe] > 0.0f && !is_smooth(bsdf, lobe))
      pdf += lobes.of[lobe] * evaluate_lobe(bsdf, lobe, to_light).pdf;
  }
  return pdf;
}

struct LobeSample {
  vec3 direction;
  vec3 weight;  // The lobe's value over its pdf. It is zero if the sample is lost.
  float pdf;    // 0 for a smooth lobe, and for a direction that no sample of a light can have.
};

// About the shading normal, whichever side of the real surface that takes it to. It is zero if the sample is lost.
SHARED vec3 sample_lobe_direction(SHARED_IN(Bsdf) bsdf, uint lobe, vec2 u) {
  vec3 normal = lobe_normal(bsdf, lobe);
  if (is_diffuse(lobe)) return basis_around(normal) * sample_cosine(u);
  if (is_sheen(lobe)) return basis_around(normal) * sample_cone(u, 1.0f);
  bool is_rough = !is_smooth(bsdf, lobe);
  bool refracts = lobe == LOBE_TRANSMISSION && bsdf.bounds_volume;
  vec3 facet = normal;
  if (is_rough && is_anisotropic(bsdf, lobe)) {
    facet = sample_visible_normal(u, anisotropy_frame(bsdf), bsdf.to_eye,
                                  anisotropic_alphas(bsdf.base.roughness, bsdf.layers.anisotropy), 1.0f);
  } else if (is_rough) {
    float alpha = ggx_alpha(lobe_roughness(bsdf, lobe));
    float cap_bound = refracts ? 1.0f : reflecting_cap_bound(dot(normal, bsdf.to_eye), alpha);
    facet = sample_visible_normal(u, normal, bsdf.to_eye, alpha, cap_bound);
  }
  if (lobe != LOBE_TRANSMISSION) return reflect(-bsdf.to_eye, facet);
  if (!refracts) return is_rough ? reflect(reflect(-bsdf.to_eye, facet), normal) : -bsdf.to_eye;
  float cosine = max(dot(bsdf.to_eye, facet), MIN_VIEW_COSINE);
  float discriminant = refraction_discriminant(cosine, bsdf.eta);
  return discriminant > 0.0f ? normalize(facet * (cosine - sqrt(discriminant)) - bsdf.to_eye) : vec3(0.0f);
}

// Fills in the rest of a sample, as if sample_lobe_direction() had given its direction.
// These two work in place: on a CPU, a copy of what has just been written in parts stalls.
SHARED void weigh_direction(SHARED_IN(Bsdf) bsdf, uint lobe, SHARED_INOUT(LobeSample) ray) {
  ray.weight = vec3(0.0f);
  ray.pdf = 0.0f;
  if (ray.direction == vec3(0.0f)) return;
  if (is_diffuse(lobe)) {
    float pdf = dot(lobe_normal(bsdf, lobe), ray.direction) * (1.0f / PI);
    if (pdf > 0.0f) {
      ray.weight = diffuse_color(bsdf, lobe, ray.direction);
      ray.pdf = pdf;
      return;
    }
  } else if (is_smooth(bsdf, lobe)) {
    ray.weight = lobe_color(bsdf, lobe, max(dot(bsdf.to_eye, lobe_normal(bsdf, lobe)), MIN_VIEW_COSINE));
    return;
  } else {
    LobeValue found = evaluate_lobe(bsdf, lobe, ray.direction);
    if (found.pdf > 0.0f && found.pdf < INFINITE_FLOAT) {
      ray.weight = found.value / found.pdf;
      ray.pdf = found.pdf;
      return;
    }
  }
  ray.direction = vec3(0.0f);
}

// A shading normal can send a ray to the wrong side of the real surface. Mirrored back, it keeps its light.
// `geometric_normal` is the triangle's own, on the eye's side.
SHARED void keep_to_side(SHARED_INOUT(LobeSample) ray, uint lobe, vec3 geometric_normal) {
  if ((dot(ray.direction, geometric_normal) < 0.0f) != crosses_surface(lobe)) {
    ray.direction = reflect(ray.direction, geometric_normal);
    ray.pdf = 0.0f;
  }
}

SHARED LobeSample sample_lobe(SHARED_IN(Bsdf) bsdf, uint lobe, vec2 u, vec3 geometric_normal) {
  LobeSample ray = {sample_lobe_direction(bsdf, lobe, u), vec3(0.0f), 0.0f};
  weigh_direction(bsdf, lobe, ray);
  keep_to_side(ray, lobe, geometric_normal);
  return ray;
}

SHARED_END
#endif
