#version 460
// Takes each pixel's estimate into the mean of its past frames, as far as the two agree within their noise.
#include "realtime/sampled_light/linked_windows.glsl"
#include "realtime/sampled_light/samples.glsl"
#include "realtime/shadow_rays/shadow_rays.glsl"

layout(local_size_x = BLOCK_SIDE, local_size_y = BLOCK_SIDE) in;

ARGUMENTS {
  QuadsIn samples;
  PicksIn picks;
  WordsIn transmittances;
  WordsOut tallies;
  View view;
  View before;
  int first_row;
  float most_frames;  // 0 forgets the past.
  uint has_moved;
};

IMAGE texture2D motions;
IMAGE texture2D past_depths;
IMAGE utexture2D past_normals;
IMAGE utexture2D past_light;
IMAGE utexture2D past_guides;
OUTPUT(rgba32ui) writeonly uimage2D mean_light;
OUTPUT(rgba32ui) writeonly uimage2D guides;
OUTPUT(r32ui) writeonly uimage2D near_lamps;
OUTPUT(rgba16f) writeonly image2D lost_shares;  // See Relighting.

#include "realtime/sampled_light/estimate_light.glsl"
#include "realtime/sampled_light/find_history.glsl"

// A difference from the past is a change of light if it is more than so many standard errors.
const float SIGNIFICANCE = 2.5;
// About how many pixels the filter will average. That hides noise but not lag, so lag weighs as much more.
const float FILTERED_PIXELS = 16.0;
// A pixel's own error counts as noise by this share of its square, so that the filter spreads a rare bright sample.
const float OWN_ERROR_SHARE = 0.25;
// A pixel's light is changing if lights that have changed give this share of it, and for so many frames after.
const float CHANGED_SHARE = 0.25, FRAMES_OF_UNREST = 6.0;

// A guide that expects several times too much or too little is mostly of lights that are not this pixel's.
float trust_in(LobeLight guide, LobeLight light, float diffuse_share) {
  float ratio = brightness_of(light, diffuse_share) / max(brightness_of(guide, diffuse_share), 1e-37);
  return smoothstep(0.25, 0.6, min(ratio, 1.0 / max(ratio, 1e-9)));
}

shared vec2 scores_by_subgroup[BLOCK_PIXELS / 4u];

vec2 block_sum(vec2 term) {
  term = subgroupAdd(term);
  if (subgroupElect()) scores_by_subgroup[gl_SubgroupID] = term;
  barrier();
  vec2 sum = vec2(0.0);
  for (uint other = 0u; other < gl_NumSubgroups; ++other) sum += scores_by_subgroup[other];
  return sum;
}

// From a sum of differences, each over its standard deviation, and their number: the square of the lag that is more
// than noise can explain, over the variance.
float squared_lag(float sum, float count) {
  count = max(count, 1.0);
  return max(square(sum / count) - square(SIGNIFICANCE) / count, 0.0);
}

// A past from before the cuts had found a pixel's lamps is far noisier than this frame, and counts that much less. That
// needs a frame that is all but exact: otherwise it would drop the rare bright samples, and lose their light.
float worth_of(History past, Estimate now, float variance) {
  const float variances_to_forget = 9.0;
  const vec2 noise_to_remember = vec2(0.05, 0.15);
  float noise = sqrt(variance) / max(brightness_of(now.local_mean, now.diffuse_share), 1e-30);
  float missed = luminance(past.color) / max(brightness_of(now.local_mean, now.diffuse_share), 1e-30);
  return min(variances_to_forget * variance / (past.variance + 1e-30) + smoothstep(2.0, 4.0, missed) +
                 smoothstep(noise_to_remember.x, noise_to_remember.y, noise),
             1.0);
}

// How much more light there was round a pixel in the last frame, as a share of this frame's. Where the lights stand
// still that would be mostly noise and jitter, so it counts only as far as some have changed. `noise` is the
// deviation of a pixel's own change.
vec3 lost_share(vec3 color, vec3 past_color, float changed_share, float noise, ivec4 window) {
  const int reach = 2;
  const float most_ratio = 4.0, noise_to_halve = 0.15;
  // Of the 9 that a whole window weighs. Among leaves, each frame shows other surfaces.
  const vec2 weight_to_follow = vec2(2.0, 5.0);
  window = min(window, reach);
  vec4 now = window_sum(vec4(color, changed_share), window, 1.0 / float(reach + 1));
  vec4 past = window_sum(vec4(past_color, 1.0), window, 1.0 / float(reach + 1));
  // A faint channel has too few samples for a ratio of its own.
  float floor = 0.02 * max(max_component(max(now.rgb, past.rgb)), 1e-30);
  vec3 ratio = clamp((max(past.rgb, 0.0) + floor) / (max(now.rgb, 0.0) + floor), 1.0 / most_ratio, most_ratio);
  return (ratio - 1.0) * saturate(now.a / past.a / CHANGED_SHARE) *
         smoothstep(weight_to_follow.x, weight_to_follow.y, past.a) /
         (1.0 + square(min(noise * past.a / (noise_to_halve * max(luminance(past.rgb), 1e-30)), 1e9)));
}

void main() {
  ivec2 block = ivec2(gl_WorkGroupID.xy) + ivec2(0, first_row);
  ivec2 pixel = block * int(BLOCK_SIDE) + ivec2(gl_LocalInvocationID.xy);
  bool is_inside = all(lessThan(pixel, view.size));
  float depth = is_inside ? depth_at(pixel) : NO_SURFACE;
  vec3 normal = face_normal_at(min(pixel, view.size - 1));
  uint links = find_links(view, pixel, depth, position_at(view, vec2(pixel) + 0.5, depth), normal);
  if (gl_LocalInvocationIndex < TALLIES_IN_BLOCK) counts[gl_LocalInvocationIndex] = 0u;
  if (gl_LocalInvocationIndex == 0u) brightest_find = 0u;
  if (gl_LocalInvocationIndex < STRATA) find_counts[gl_LocalInvocationIndex] = 0u;
  ivec4 window = window_of(links);
  Estimate now = estimate_light(window);
  if (gl_LocalInvocationIndex < TALLIES_IN_BLOCK)
    tallies.at[first_of_tallies(view, block) + gl_LocalInvocationIndex] = counts[gl_LocalInvocationIndex];
  if (gl_LocalInvocationIndex == brightest_find % BLOCK_PIXELS)
    tallies.at[first_of_tallies(view, block) + TALLIES_IN_BLOCK] = now.find;

  Guide guide =
      Guide(stops_of(now.guide), trust_in(now.guide, now.local_mean, now.diffuse_share), now.diffuse_share, 0.0, 0.0);
  History past = NO_HISTORY;
  if (depth != NO_SURFACE && most_frames > 0.0) past = find_history(pixel, depth, normal, guide);
  float known = float(past.frames > 0.0);
  // The guide also drifts as cuts change and learn. So where the lights stand still, only its fine detail counts.
  vec4 drift = window_sum(vec4(past.carried_stops, known), window);
  float unchanged = saturate(1.0 - now.changed / max(brightness_of(now.guide, now.diffuse_share), 1e-37));
  past.light = tinted(past.light,
                      exp2(-unchanged * clamp(drift.rgb / max(drift.a, 1.0), -MOST_CARRIED_STOPS, MOST_CARRIED_STOPS)));
  vec4 sums = window_sum(
      vec4(known * brightness_of(now.light - past.light, now.diffuse_share), known, now.squared_error, 1.0), window);
  float variance = sums.z / sums.w;
  past.frames *= worth_of(past, now, variance);
  float deviation = sqrt(max(variance, past.variance));

  // Light that is exact needs no past.
  const float most_score = 4.0;
  float score = clamp(sums.x / (max(sums.y, 1.0) * max(deviation, 1e-30)), -most_score, most_score);
  float is_noisy = known * float(deviation > 0.0);
  vec2 scores = block_sum(vec2(score, 1.0) * is_noisy);
  float lag = max(squared_lag(score * sums.y, sums.y), squared_lag(scores.x, scores.y));
  guide.frames = 1.0 + is_noisy * past.frames / (1.0 + past.frames * FILTERED_PIXELS * lag);

  float share = 1.0 / guide.frames;
  LobeLight light = past.light * (1.0 - share) + now.light * share;
  float noise = share * deviation;
  variance = mix(past.variance, max(variance, OWN_ERROR_SHARE * now.squared_error), share);
  float changed = has_moved != 0u ? 1.0 - unchanged : 0.0;
  float stirred = saturate(changed / CHANGED_SHARE);
  guide.unrest = max(max(0.5 * stirred, stirred - 2.0 * past.unrest), past.unrest - 1.0 / FRAMES_OF_UNREST);
  vec3 lost = vec3(0.0);
  if (has_moved != 0u)
    lost = lost_share(known * color_of(light, now.diffuse_share), past.color, changed, noise, window);
  if (!is_inside) return;
  imageStore(lost_shares, pixel, vec4(lost, 0.0));
  imageStore(mean_light, pixel, pack_noisy_light(NoisyLight(light, sqrt(variance * share), links)));
  imageStore(guides, pixel, pack_guide(guide));
  imageStore(near_lamps, pixel, uvec4(now.near_lamp));
}
