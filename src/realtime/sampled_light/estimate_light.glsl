// Turns a pixel's samples into an estimate of its light, and counts what each cut's entries gave. It reads the
// arguments of accumulate_light.comp.
#ifndef RUSHLIGHT_REALTIME_SAMPLED_LIGHT_ESTIMATE_LIGHT_GLSL
#define RUSHLIGHT_REALTIME_SAMPLED_LIGHT_ESTIMATE_LIGHT_GLSL

const float MOST_MEAN_YIELD = 8.0;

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

// A sample is an outlier if it finds more than this many times its guide.
const float MOST_USUAL_FIND = 12.0;
// Of the block's samples, for each stratum: the outliers, and in the upper half the others that found much light.
shared uint find_counts[STRATA];

// A lone outlier among samples that agree with their guides is a light that the cuts have yet to learn of, and would
// show as a blot. It is cut down, once it has been tallied. Where outliers are many, or all there is, they are kept.
float outlier_scale(LightSample taken, uint stratum, float found) {
  const uint most_lone = 2u, least_agreeing = BLOCK_PIXELS / 8u;
  const float agreeing_find = 0.25;
  float find = found / max(brightness_of(taken.guide, taken.diffuse_share), 1e-37);
  uint count = subgroupAdd(find > MOST_USUAL_FIND ? 1u : find > agreeing_find ? 1u << 16u : 0u);
  if (subgroupElect()) atomicAdd(find_counts[stratum], count);
  barrier();
  count = find_counts[stratum];
  bool is_lone = has_moved != 0u && (count & 0xffffu) <= most_lone && count >> 16u >= least_agreeing;
  return is_lone && find > MOST_USUAL_FIND ? MOST_USUAL_FIND / find : 1.0;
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
    taken.light *= outlier_scale(taken, stratum, found);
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

#endif
