#version 460
// Turns each pixel's samples into an estimate of its light, and takes that into the mean of its past frames, as far as
// the two agree within their noise. It also counts what each cut's entries gave.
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

// A difference from the past is a change of light if it is more than so many standard errors.
const float SIGNIFICANCE = 2.5;
// About how many pixels the filter will average. That hides noise but not lag, so lag weighs as much more.
const float FILTERED_PIXELS = 16.0;
// A pixel's own error counts as noise by this share of its square, so that the filter spreads a rare bright sample.
const float OWN_ERROR_SHARE = 0.25;
const float MOST_MEAN_YIELD = 8.0;
// A pixel's light is changing if lights that have changed give this share of it, and for so many frames after.
const float CHANGED_SHARE = 0.25, FRAMES_OF_UNREST = 6.0;
// Its shadows then move by more than noise lets the test for lag see, so it remembers only this many frames.
const float MOST_RESTLESS_FRAMES = 3.0;

shared uint counts[TALLIES_IN_BLOCK];
shared uint brightest_find;  // Its last bits are its thread's number.

void tally(LightSample taken) {
  float expected = brightness_of(matrixCompMult(taken.guide, taken.control), taken.diffuse_share);
  float found = brightness_of(matrixCompMult(taken.guide, taken.light), taken.diffuse_share);
  uint word = pack_tally(taken.entry_guide * found / max(expected, 1e-37));
  [[unroll]] for (uint corner = 0u; corner < 4u; ++corner) {
    uint place = taken.places >> 8u * corner & 255u;
    if (place < CUT_SIZE) atomicAdd(counts[corner * CUT_SIZE + place], word);
  }
}

struct Estimate {
  LobeLight light;
  LobeLight guide;
  LobeLight local_mean;  // The guide, times what was found of it round the pixel.
  float squared_error;
  float changed;  // The brightness of the guide of lights that have changed.
  float diffuse_share;
  uint near_lamp;  // One that the pixel saw, or ABSENT.
  uint find;       // See WORDS_IN_TALLIES.
};

// Adds the light of the pixel's near lamp, which leaves no noise, and takes it out of the pixel's `other` sample.
void add_near_lamp(inout Estimate sum, inout LightSample other, uint other_lamp) {
  uint index = sample_index(view, NEAR_STRATUM, gl_LocalInvocationID.xy);
  uint slot = picks.at[index].lamp;
  if (slot == ABSENT) return;
  LightSample near = read_sample(samples, index);
  LobeLight light = tinted(near.guide, unpack_transmittance(transmittances.at[index]));
  sum.light += light;
  sum.local_mean += light;
  sum.guide += light;
  if (sum.near_lamp == ABSENT && transmittances.at[index] != 0u) sum.near_lamp = slot;
  if ((other_lamp & ~FAR_LAMP) == slot) other.light = LobeLight(0.0);
}

// A shadow's edge also differs from the mean of a wide window. Only noise differs much from that of the next pixels.
float squared_noise(vec2 errors, ivec4 window) {
  vec3 sums = window_sum(vec4(errors, 1.0, 0.0), min(window, 1)).xyz;
  if (sums.z > 1.0) errors = (errors - sums.xy / sums.z) * sqrt(sums.z / (sums.z - 1.0));
  return dot(errors, errors);
}

// The guide is a control variate. Where all the samples nearby find just what was expected, or all find nothing, the
// choice of light leaves no noise (after Heitz et al. 2018, "Combining Analytic Direct Illumination and Stochastic
// Shadows").
Estimate estimate_light(ivec4 window) {
  Estimate sum = Estimate(LobeLight(0.0), LobeLight(0.0), LobeLight(0.0), 0.0, 0.0, 0.0, ABSENT, 0u);
  vec2 errors = vec2(0.0);
  for (uint stratum = 0u, strata = 1u; stratum < strata; ++stratum) {
    uint index = sample_index(view, stratum, gl_LocalInvocationID.xy);
    LightSample taken = read_sample(samples, index);
    strata = taken.strata;
    taken.light = tinted(taken.light, unpack_transmittance(transmittances.at[index]));
    if (taken.places != NO_PLACES) tally(taken);
    Pick pick = picks.at[index];
    if (pick.lamp < FAR_LAMP && transmittances.at[index] != 0u) sum.near_lamp = pick.lamp;
    float found = brightness_of(matrixCompMult(taken.guide, taken.light), taken.diffuse_share);
    if (pick.path != 0u && found > 0.0) {
      sum.find = pick.path;
      atomicMax(brightest_find, floatBitsToUint(found) / BLOCK_PIXELS * BLOCK_PIXELS + gl_LocalInvocationIndex);
    }
    if (strata < STRATA) add_near_lamp(sum, taken, pick.lamp);

    vec4 sums = window_sum(vec4(luminances(taken.light), luminances(taken.control)), window);
    vec2 mean = min(sums.xy / max(sums.zw, 1e-6), MOST_MEAN_YIELD);
    LobeLight expected = LobeLight(taken.guide[0] * mean.x, taken.guide[1] * mean.y);
    LobeLight error = matrixCompMult(taken.guide, taken.light) - matrixCompMult(expected, taken.control);
    sum.light += expected + error;
    sum.guide += taken.guide;
    sum.changed += taken.changed_share * brightness_of(taken.guide, taken.diffuse_share);
    sum.local_mean += expected;
    errors[stratum] =
        sqrt(taken.randomness) * clamp(brightness_of(error, taken.diffuse_share), -MOST_LOBE_LIGHT, MOST_LOBE_LIGHT);
    sum.diffuse_share = taken.diffuse_share;
  }
  sum.squared_error = squared_noise(errors, window);
  return sum;
}

// A guide that expects several times too much or too little is mostly of lights that are not this pixel's.
float trust_in(LobeLight guide, LobeLight light, float diffuse_share) {
  float ratio = brightness_of(light, diffuse_share) / max(brightness_of(guide, diffuse_share), 1e-37);
  return smoothstep(0.25, 0.6, min(ratio, 1.0 / max(ratio, 1e-9)));
}

struct History {
  LobeLight light;
  float variance;  // Of one frame.
  float frames;
  vec3 carried_stops;  // By which its diffuse light was raised.
  vec3 color;          // As it was.
  float unrest;
};

const History NO_HISTORY = History(LobeLight(0.0), 0.0, 0.0, vec3(0.0), vec3(0.0), 0.0);

// The four pixels round where it was. If none shows this surface, as at a jittered edge, the four next to the nearest.
History find_history(ivec2 pixel, float depth, vec3 normal, Guide guide) {
  vec2 place = vec2(pixel) + 0.5;
  if (has_moved != 0u) {
    vec4 motion = texelFetch(motions, pixel, 0);
    place -= motion.xy;
    depth = before.near_plane + exp2(motion.z);
  }
  vec3 position = position_at(before, place, depth);
  // The depth in a motion is good to about this share.
  const float depth_rounding = 4e-3;
  float slack = 2.0 * pixel_size_at(before, depth) +
                depth_rounding * (depth - before.near_plane) * abs(dot(normal, direction_to_eye(before, position)));
  History sum = NO_HISTORY;
  float total = 0.0;
  for (int attempt = 0; attempt < 2 && total < 0.01; ++attempt) {
    [[unroll]] for (int i = 0; i < 4; ++i) {
      ivec2 tap = attempt == 0 ? ivec2(floor(place - 0.5)) + ivec2(i & 1, i >> 1)
                               : ivec2(floor(place)) + (i < 2 ? ivec2(1, 0) : ivec2(0, 1)) * (i % 2 * 2 - 1);
      vec2 tent = 1.0 - abs(vec2(tap) + 0.5 - place);
      float weight = attempt == 0 ? tent.x * tent.y : 0.25;
      if (weight <= 0.0 || any(greaterThanEqual(uvec2(tap), uvec2(view.size)))) continue;
      vec3 apart = position_at(before, vec2(tap) + 0.5, min(texelFetch(past_depths, tap, 0).x, 1e30)) - position;
      float facing = dot(normal, unpack_direction(texelFetch(past_normals, tap, 0).x));
      NoisyLight past = unpack_noisy_light(texelFetch(past_light, tap, 0));
      Guide past_guide = unpack_guide(texelFetch(past_guides, tap, 0));
      if (!(abs(dot(apart, normal)) < slack && facing > LINK_COSINE && past_guide.frames > 0.0)) continue;
      sum.light += carried(past.light, past_guide, guide) * weight;
      sum.variance += square(past.deviation) * past_guide.frames * weight;
      sum.carried_stops += stops_carried(past_guide, guide)[0] * weight;
      sum.color += color_of(past.light, guide.diffuse_share) * weight;
      sum.frames += past_guide.frames * weight;
      sum.unrest = max(sum.unrest, past_guide.unrest);
      total += weight;
    }
  }
  float scale = 1.0 / max(total, 1e-9);
  float remembered = mix(most_frames, MOST_RESTLESS_FRAMES, saturate(2.0 * sum.unrest));
  return History(sum.light * scale, sum.variance * scale, min(sum.frames * scale, remembered),
                 sum.carried_stops * scale, sum.color * scale, sum.unrest);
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
