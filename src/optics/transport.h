// The rules by which every ray tracer counts light once. Shadow rays and scattered rays both find the sources, and
// share their light by multiple importance sampling, lobe by lobe.
#ifndef RUSHLIGHT_OPTICS_TRANSPORT_H
#define RUSHLIGHT_OPTICS_TRANSPORT_H

#include "optics/bsdf_sampling.h"

SHARED_BEGIN

// What a ray needs to know of the path that led to it.
struct PathHistory {
  bool from_camera;
  bool sharp;     // Only smooth lobes so far.
  bool diffused;  // By any surface so far.
  // Shadow rays go straight through glass. So the last surface that reflected has had the light beyond any glass: all
  // of it if it was diffuse, and the punctual lights' if it was rough.
  bool has_area_light;
  bool has_punctual_light;
  bool through_glass;  // Since that surface.
  bool sees_glow;     // Of objects that cast no shadow. They light nothing, and show only in mirrors and through glass.
  bool is_dispersed;  // It has taken the colour of its wavelength.
  bool only_transmitted;  // Nothing but glass lies between it and the eye.
  float pdf;              // Of its direction where it last scattered; 0 if light sampling could not have found it.
};

SHARED PathHistory history_at_camera() {
  PathHistory history = {true, true, false, false, false, false, true, false, true, 0.0f};
  return history;
}

// A point in fog has had all the light that comes straight from a source.
SHARED PathHistory history_after_fog(SHARED_IN(PathHistory) before) {
  PathHistory history = {false, false, true, true, true, true, false, before.is_dispersed, false, 0.0f};
  return history;
}

// `pdf` is that of the lobe and of the direction together.
SHARED void note_scattering(SHARED_INOUT(PathHistory) history, SHARED_IN(Bsdf) bsdf, uint lobe, float pdf) {
  bool is_mirror_like = is_smooth(bsdf, lobe);
  history.from_camera = false;
  history.sharp = history.sharp && is_mirror_like;
  history.diffused = history.diffused || is_diffuse(lobe);
  history.sees_glow = history.sees_glow && !is_diffuse(lobe) &&
                      (lobe == LOBE_TRANSMISSION || lobe_roughness(bsdf, lobe) < ROUGHEST_POLISHED);
  history.pdf = pdf;
  history.through_glass = lobe == LOBE_TRANSMISSION;
  history.only_transmitted = history.only_transmitted && history.through_glass;
  history.has_punctual_light = !is_mirror_like || (history.through_glass && history.has_punctual_light);
  if (!history.through_glass) history.has_area_light = is_diffuse(lobe) && pdf > 0.0f;
}

// Whether shadow rays have counted all the light of any source with a size that the ray may find.
SHARED bool sources_are_counted(SHARED_IN(PathHistory) history) {
  return history.has_area_light && history.through_glass;
}

// The lobes that take light from the sky. Glass that the eye looks through shows a cut-out backdrop in its place.
SHARED LobeProbabilities lobes_for_sky(LobeProbabilities lobes, SHARED_IN(PathHistory) history,
                                       bool backdrop_is_cut_out) {
  if (backdrop_is_cut_out && history.only_transmitted) lobes.of[LOBE_TRANSMISSION] = 0.0f;
  return lobes;
}

// The normal by which lights are chosen for a surface. Glass and leaves take them from all round.
SHARED vec3 receiver_normal(SHARED_IN(Bsdf) bsdf) {
  return is_lit_from_behind(bsdf) ? vec3(0.0f) : bsdf.normal;
}

// The cd/m² that a surface sends on for each lux of a punctual light.
SHARED vec3 punctual_response(SHARED_IN(Bsdf) bsdf, SHARED_IN(LobeProbabilities) lobes, SHARED_IN(PathHistory) history,
                              vec3 to_light) {
  if (bsdf.is_lambertian) return evaluate_lobe(bsdf, LOBE_DIFFUSE, to_light).value;
  vec3 response = vec3(0.0f);
  SHARED_UNROLL for (uint lobe = 0u; lobe < LOBE_COUNT; ++lobe) {
    if (lobes.of[lobe] == 0.0f || !shows_punctual_lights(bsdf, lobe)) continue;
    // A smooth lobe's highlight is for the eye: it lights nothing, as the mirror image of a point would not.
    if (lobe == LOBE_TRANSMISSION ? history.has_punctual_light : !history.sharp && is_smooth(bsdf, lobe)) continue;
    response += evaluate_lobe(bsdf, lobe, to_light).value;
  }
  return response;
}

// What a light gives if nothing is in its way, by what may be in the way after all.
struct UnshadowedLight {
  vec3 open;           // Where a scattered ray could go as well, and has its share.
  vec3 dimmed;         // Where none could,
  vec3 through_glass;  // and where that is because of glass. Glossy lobes see through it by their own rays, which bend.
};

// No scattered ray has a share in it.
SHARED UnshadowedLight unshared_light(vec3 light) {
  UnshadowedLight unshared = {light, light, light};
  return unshared;
}

SHARED UnshadowedLight scaled_light(SHARED_IN(UnshadowedLight) light, vec3 factor) {
  UnshadowedLight scaled = {light.open * factor, light.dimmed * factor, light.through_glass * factor};
  return scaled;
}

// What gets along a shadow ray. It goes straight through blended and transmissive surfaces, dimmed by alpha and tint.
struct ShadowTransmittance {
  vec3 light;
  float open;  // The share of `light` that a scattered ray would find as well: it passed only by alpha.
  bool through_glass;
};

SHARED ShadowTransmittance even_transmittance(float share) {
  ShadowTransmittance even = {vec3(share), share, false};
  return even;
}

SHARED vec3 shadowed_light(SHARED_IN(UnshadowedLight) light, SHARED_IN(ShadowTransmittance) transmittance) {
  vec3 rest = max(transmittance.light - transmittance.open, 0.0f);
  return light.open * transmittance.open + rest * (transmittance.through_glass ? light.through_glass : light.dimmed);
}

// How a guide (path_guide.h) changes the pdfs of one direction: x is for the sky's shadow ray, and y for the ray that
// goes on. It takes `shares` of their samples.
struct GuidedPdf {
  vec2 shares;
  vec2 pdfs;
};

SHARED GuidedPdf unguided_pdf() {
  GuidedPdf none = {vec2(0.0f), vec2(0.0f)};
  return none;
}

// Its share and its pdf for the sky.
SHARED vec2 sky_part_of(SHARED_IN(GuidedPdf) guided) {
  return vec2(guided.shares.x, guided.pdfs.x);
}

SHARED float sky_pdf_with(vec2 sky_part, float unguided) {
  return mix(unguided, sky_part.y, sky_part.x);
}

// A narrower lobe than this is a better guide to itself than the light is.
SHARED_CONSTANT float LEAST_GUIDED_ROUGHNESS = 0.6f;

SHARED bool is_guided_lobe(SHARED_IN(Bsdf) bsdf, uint lobe) {
  return lobe == LOBE_DIFFUSE || (lobe == LOBE_SPECULAR && bsdf.base.roughness > LEAST_GUIDED_ROUGHNESS);
}

// What a surface sends on for each lux of a sample of a light with a size. `pdf` is that sample's. A path goes on by
// one lobe that it picks by chance; with `branches`, it goes on by each but the diffuse one, which is then left out.
SHARED UnshadowedLight area_light_response(SHARED_IN(Bsdf) bsdf, SHARED_IN(LobeProbabilities) lobes,
                                           SHARED_IN(PathHistory) history, vec3 geometric_normal, vec3 to_light,
                                           float pdf, bool branches, SHARED_IN(GuidedPdf) guided) {
  UnshadowedLight response = unshared_light(vec3(0.0f));
  bool behind = dot(to_light, geometric_normal) < 0.0f;

  SHARED_UNROLL for (uint lobe = 0u; lobe < LOBE_COUNT; ++lobe) {
    if (lobes.of[lobe] == 0.0f || is_smooth(bsdf, lobe) || behind != crosses_surface(lobe)) continue;
    if (lobe == LOBE_TRANSMISSION && history.has_area_light) continue;
    if (lobe == LOBE_DIFFUSE && branches) continue;
    LobeValue found = evaluate_lobe(bsdf, lobe, to_light);
    if (is_guided_lobe(bsdf, lobe)) found.pdf = mix(found.pdf, guided.pdfs.y, guided.shares.y);
    response.open += found.value * mis_weight(pdf, found.pdf * (branches ? 1.0f : lobes.of[lobe]));
    response.dimmed += found.value;
    if (is_diffuse(lobe)) response.through_glass = found.value;
  }
  return response;
}

// Russian roulette starts on paths that carry less than this, and keeps the survivors there.
SHARED_CONSTANT float ROULETTE_THROUGHPUT = 0.6f;
// A path that has light to find on the surface behind fog goes there at least this often.
SHARED_CONSTANT float LEAST_PASSING_PROBABILITY = 0.5f;
// A path keeps track of this many nested volumes: enough for a bubble in ice, in a drink, in its glass.
SHARED_CONSTANT uint MOST_NESTED_VOLUMES = 4u;
// Shadow rays nearer to a curved triangle's plane than this sine start from its bulge.
SHARED_CONSTANT float GRAZING_SINE = 0.25f;

SHARED_END
#endif
