// How a path uses the guide of path_guide.h: to aim rays, and to drop those that promise little (after Vorba and
// Křivánek 2016, "Adjoint-Driven Russian Roulette and Splitting in Light Transport Simulation").
#ifndef RUSHLIGHT_OPTICS_GUIDED_SAMPLING_H
#define RUSHLIGHT_OPTICS_GUIDED_SAMPLING_H

#include "optics/path_guide.h"
#include "optics/transport.h"

SHARED_BEGIN

// Roulette starts on rays that promise less than these shares of their pixel's light. A shadow ray costs less than a
// ray that goes on, so it is traced for less.
SHARED_CONSTANT float WORTHWHILE_BOUNCE = 0.5f, WORTHWHILE_SHADOW = 0.3f;
// This bounds the harm that a wrong promise can do.
SHARED_CONSTANT float LEAST_SURVIVAL = 0.1f;
SHARED_CONSTANT float GUIDED_ROULETTE_THROUGHPUT = 0.1f;  // See unguided_survival().
// Training leaves at least half its rays unguided, to find what the last guide missed.
SHARED_CONSTANT float MOST_TRAINING_SHARE = 0.5f;

// What the guide says at one surface.
struct Guidance {
  uint cell;
  GuideCell known;
  float pixel_light;  // What the pixel is expected to hold. 0 if there is no roulette by the guide here.
};

SHARED Guidance no_guidance() {
  Guidance none = {0u, {vec2(0.0f), 0.0f, 0.0f, vec3(0.0f), 0.0f}, 0.0f};
  return none;
}

// Mirrors and glass take their light from too few directions, or from both sides.
SHARED bool takes_guidance(SHARED_IN(Bsdf) bsdf, SHARED_IN(LobeProbabilities) lobes) {
  return !is_lit_from_behind(bsdf) && (lobes.of[LOBE_DIFFUSE] > 0.0f || !is_smooth(bsdf, LOBE_SPECULAR));
}

// GuideRecord::weight.
SHARED float guide_weight(SHARED_IN(Bsdf) bsdf, vec3 throughput) {
  return dot(throughput, max(bsdf.base.base_color + (has_sheen(bsdf.layers) ? sheen_albedo(bsdf) : vec3(0.0f)),
                             COMMON_DIELECTRIC_F0)) *
         (1.0f / 3.0f);
}

// `pixel_light` is the path's: 0 until its first guided surface, which sets it and traces all its rays.
SHARED Guidance make_guidance(uint cell, SHARED_IN(GuideCell) known, float weight, float dark_light, bool trains,
                              SHARED_INOUT(float) pixel_light) {
  Guidance guidance = {cell, known, pixel_light};
  if (trains) {
    guidance.known.shares = min(known.shares, MOST_TRAINING_SHARE);
  } else if (pixel_light == 0.0f) {
    pixel_light = weight * known.soft_light + dark_light;
  }
  return guidance;
}

SHARED float survival_for(float promised, float worthwhile) {
  return promised < worthwhile ? max(promised / worthwhile, LEAST_SURVIVAL) : 1.0f;
}

// What a shadow ray brings if nothing is in its way, as GuideRecord::offered counts it.
SHARED float offered_light(SHARED_IN(UnshadowedLight) light) {
  return sum_of(max(light.open, light.through_glass));
}

SHARED float shadow_survival(SHARED_IN(Guidance) guidance, uint kind, float offered) {
  vec3 by_kind = guidance.known.visibility;
  float visibility = kind == GUIDE_SKY ? by_kind.x : kind == GUIDE_SUNS ? by_kind.y : by_kind.z;
  return survival_for(offered * visibility, WORTHWHILE_SHADOW * guidance.pixel_light);
}

// Whether a sample falls in the first `share` of them. It makes `u` uniform again.
SHARED bool takes_share(float share, SHARED_INOUT(float) u) {
  if (share == 0.0f) return false;
  bool taken = u < share;
  u = min((taken ? u : u - share) / (taken ? share : 1.0f - share), ONE_MINUS_EPSILON);
  return taken;
}

SHARED GuidedPdf guided_pdf(GuideWords words, SHARED_IN(Guidance) guidance, vec3 direction) {
  GuidedPdf guided = {guidance.known.shares, vec2(0.0f)};
  if (guided.shares != vec2(0.0f)) guided.pdfs = guide_pdfs(words, guidance.cell, direction);
  return guided;
}

struct Bounce {
  uint lobe;
  LobeSample ray;   // Its weight and pdf are of the lobe and the direction together.
  float advantage;  // As for GuideRay; 0 for a lobe that the guide does not aim.
  GuideRay record;
  vec2 sky_guide;  // For sky_pdf_with(), if it finds the sky.
};

// Picks a lobe of a BSDF that scatters, and a direction by that lobe or by the guide.
SHARED Bounce sample_bounce(SHARED_IN(Bsdf) bsdf, SHARED_IN(LobeProbabilities) lobes, vec3 geometric_normal,
                            GuideWords words, SHARED_IN(Guidance) guidance, bool trains, vec2 u) {
  Bounce bounce;
  bounce.lobe = bsdf.is_lambertian ? LOBE_DIFFUSE : pick_lobe(lobes, u.x);
  float probability = 0.0f;
  SHARED_UNROLL for (uint lobe = 0u; lobe < LOBE_COUNT; ++lobe) {
    if (lobe == bounce.lobe) probability = lobes.of[lobe];
  }
  bool is_guided = is_guided_lobe(bsdf, bounce.lobe);
  float share = is_guided ? guidance.known.shares.y : 0.0f;
  bool follows_guide = takes_share(share, u.x);
  bounce.ray.direction =
      follows_guide ? sample_guide(words, guidance.cell, GUIDE_BOUNCE, u) : sample_lobe_direction(bsdf, bounce.lobe, u);
  weigh_direction(bsdf, bounce.lobe, bounce.ray);
  bounce.advantage = 0.0f;
  bounce.record = no_guide_ray();
  bounce.sky_guide = vec2(0.0f);
  if (bounce.ray.direction == vec3(0.0f)) return bounce;

  GuidedPdf guided = guided_pdf(words, guidance, bounce.ray.direction);
  bounce.sky_guide = sky_part_of(guided);
  float advantage = share > 0.0f ? mix(1.0f, guided.pdfs.y / bounce.ray.pdf, share) : 1.0f;
  if (is_guided) bounce.advantage = advantage;
  bounce.ray.weight /= probability * advantage;
  bounce.ray.pdf *= probability * advantage;
  if (trains && is_guided) bounce.record = guide_ray(bounce.ray.direction, bounce.ray.pdf, advantage);
  keep_to_side(bounce.ray, bounce.lobe, geometric_normal);
  return bounce;
}

// Where the guide has no say. A path that it has aimed may carry little and yet be bound for much light.
SHARED float unguided_survival(vec3 throughput, float pixel_light) {
  return max_component(throughput) / (pixel_light > 0.0f ? GUIDED_ROULETTE_THROUGHPUT : ROULETTE_THROUGHPUT);
}

// `throughput` includes the bounce's weight. A ray that the guide favours carries less and finds more, so it is judged
// as if it had not been.
SHARED float bounce_survival(SHARED_IN(Guidance) guidance, float advantage, vec3 throughput, float pixel_light) {
  if (!(guidance.pixel_light > 0.0f)) return unguided_survival(throughput, pixel_light);
  float light = advantage > 0.0f ? advantage * guidance.known.bounce_light : guidance.known.all_light;
  return survival_for(sum_of(throughput) * (1.0f / 3.0f) * light, WORTHWHILE_BOUNCE * guidance.pixel_light);
}

SHARED_END
#endif
