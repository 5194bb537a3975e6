#version 460
// Adds what the shadow rays and the path of each hit have found to its pixel's sums.
#include "realtime/paths/path_lists.glsl"
#include "realtime/ray_cast/cast.glsl"
#include "realtime/shadow_rays/shadow_rays.glsl"

layout(local_size_x = 64) in;

ARGUMENTS {
  QuadsIn rays;
  PairsIn offers;
  WordsIn shadow_results;
  // For each hit: what to multiply its path's light by, with the weight of its search for the sky; and the light that
  // it brings if it escapes. It is zero if there is no path.
  QuadsIn path_weights;
  QuadsIn path_ends;
  VectorsOut sums;
  CastRules rules;
};

void main() {
  if (THREAD_INDEX >= rays_in_round(rules, rays)) return;
  vec3 sharp = vec3(0.0), unshadowed = vec3(0.0), noisy = vec3(0.0);
  vec2 openness = vec2(0.0);
  for (uint slot = 0u; slot < shadow_rays_at_surface(rules); ++slot) {
    uvec2 offer = offers.at[slot * rules.places + THREAD_INDEX];
    if (offer == uvec2(0u)) continue;
    vec3 light = unpack_light(offer),
         arrived = light * unpack_transmittance(shadow_results.at[slot * rules.places + THREAD_INDEX]);
    uint kind = spare_bits(offer);
    if (kind == OFFERS_SHARP_LIGHT) {
      sharp += arrived;
      unshadowed += light;
    }
    if (kind == OFFERS_NOISY_LIGHT) noisy += arrived;
    if (kind == OFFERS_OPENNESS) openness += vec2(luminance(arrived), light.x);
  }
  uvec4 weights = rules.ambient == AMBIENT_PATHS ? path_weights.at[THREAD_INDEX] : uvec4(0u);
  if (weights != uvec4(0u)) {
    PathEnd end = read_path_end(path_ends, THREAD_INDEX);
    noisy +=
        end.has_escaped ? unpack_light(weights.zw) * end.light : unpack_light(weights.xy) * extrapolated_light(end);
    openness += from_spare_bits(spare_bits(weights.xy)) * vec2(end.has_escaped ? luminance(end.light) : 0.0, 1.0);
  }
  uint place = rules.round == 0u ? THREAD_INDEX : read_seen_ray(rays, THREAD_INDEX).place;
  add_to_sum(sums, rules, SUM_SHARP, place, vec4(sharp, 0.0));
  add_to_sum(sums, rules, SUM_UNSHADOWED, place, vec4(unshadowed, luminance(sharp)));
  add_to_sum(sums, rules, SUM_NOISY, place, vec4(noisy, square(min(luminance(noisy), 1e18))));
  add_to_sum(sums, rules, SUM_OPENNESS, place, vec4(openness, 0.0, 0.0));
}
