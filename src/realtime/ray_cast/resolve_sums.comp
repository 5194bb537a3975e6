#version 460
// Each pixel's light from its sums, and its reading for the meter.
#include "optics/subject.h"
#include "realtime/ray_cast/noisy_light.glsl"
#include "realtime/shading/occluded_share.glsl"
#include "realtime/surfaces/surface.glsl"

layout(local_size_x = CAST_TILE, local_size_y = CAST_TILE) in;

ARGUMENTS {
  VectorsIn sums;
  QuadsIn filtered;
  WordsOut histograms;
  CastRules rules;
  uint meters_sky;
};

OUTPUT(rgba32f) writeonly image2DArray light;
OUTPUT(rgba32f) writeonly image2DArray unlit;

vec4 mean_of(uint plane, uint place) {
  return sums.at[plane * rules.places + place] / float(rules.samples);
}

float lit_share(vec4 unshadowed) {
  return unshadowed.a / luminance(unshadowed.rgb);
}

// What to add to the sharp light to smooth its penumbras. Neighbours count as far as their lit shares differ by no
// more than so few samples would, which leaves a hard edge as it is.
vec3 penumbra_correction(ivec3 texel, uint place) {
  vec4 own = mean_of(SUM_UNSHADOWED, place);
  if (rules.samples == 1u || !(luminance(own.rgb) > 0.0)) return vec3(0.0);
  float sum = 0.0, total = 0.0;
  for (int y = -2; y <= 2; ++y) {
    [[unroll]] for (int x = -2; x <= 2; ++x) {
      ivec2 pixel = clamp(texel.xy + ivec2(x, y), ivec2(0), rules.size - 1);
      vec4 other = mean_of(SUM_UNSHADOWED, place_of(rules, ivec3(pixel, texel.z)));
      if (!(luminance(other.rgb) > 0.0)) continue;
      float difference = lit_share(other) - lit_share(own);
      float weight = exp(-0.35 * float(x * x + y * y) - 1.5 * float(rules.samples) * square(difference));
      sum += weight * difference;
      total += weight;
    }
  }
  return own.rgb * (sum / total);
}

// The filter gives a pixel on an edge the light of its main surface. The other's is that of the neighbours which lie on
// it.
void mix_in_other_surface(inout NoisyLight noisy, ivec3 texel, uint place, float share) {
  const float falloff = 4.0, trusted_weight = 0.25;
  uvec4 point = QuadsIn(sums).at[OTHER_POINT * rules.places + place];
  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int index = 0; index < 9; ++index) {
    ivec2 pixel = clamp(texel.xy + ivec2(index % 3, index / 3) - 1, ivec2(0), rules.size - 1);
    uint other_place = place_of(rules, ivec3(pixel, texel.z));
    uvec4 words = filtered.at[other_place], other = QuadsIn(sums).at[MAIN_POINT * rules.places + other_place];
    if (other_place == place || words == uvec4(0u)) continue;
    vec3 turn = unpack_direction(other.w) - unpack_direction(point.w);
    float weight = exp(-falloff * (square(slope_between(point, other)) + dot(turn, turn)));
    NoisyLight found = unpack_noisy_light(words);
    sum += weight * vec4(found.light, found.openness);
    total += weight;
  }
  vec4 mixed =
      mix(vec4(noisy.light, noisy.openness), sum / max(total, 1e-20), share * min(total / trusted_weight, 1.0));
  noisy.light = mixed.rgb;
  noisy.openness = mixed.a;
}

void main() {
  ivec3 texel = ivec3(gl_GlobalInvocationID);
  if (any(greaterThanEqual(texel.xy, rules.size))) return;
  uint place = place_of(rules, texel);
  vec4 seen = mean_of(SUM_SHARP, place);
  seen.rgb = max(seen.rgb + penumbra_correction(texel, place), 0.0);
  if (rules.has_noise != 0u) {
    uvec4 words = filtered.at[place];
    NoisyLight noisy = unpack_noisy_light(words);
    vec4 albedos = mean_of(SUM_ALBEDO, place);
    vec3 albedo = albedos.rgb;
    if (albedos.a > 0.0) mix_in_other_surface(noisy, texel, place, albedos.a / luminance(albedo));
    seen.rgb += words == uvec4(0u) ? mean_of(SUM_NOISY, place).rgb : albedo * noisy.light;
    seen.rgb +=
        mean_of(SUM_SKY, place).rgb *
        (rules.ambient == AMBIENT_PATHS ? vec3(noisy.openness) : with_bounces(noisy.openness, min(albedo, 1.0)));
  }
  seen = vec4(finite_light(seen.rgb), saturate(seen.a));

  vec4 numbers = mean_of(SUM_SUBJECT, place);
  Subject subject = no_subject();
  subject.coverage = max(numbers.x, 0.0);
  subject.reflectance = numbers.y;
  subject.emitted = numbers.z;
  subject.background = numbers.w;
  if (rules.has_unlit != 0u) {
    subject.unlit = mean_of(unlit_sum(rules), place);
    subject.unlit.rgb = min(subject.unlit.rgb, seen.rgb);
    imageStore(unlit, texel, subject.unlit);
  }
  imageStore(light, texel, seen - vec4(subject.unlit.rgb, 0.0));
  if (texel.xy % meter_stride(rules.size) != ivec2(0)) return;
  uvec2 reading = meter_reading(seen.rgb, subject, meters_sky != 0u);
  if (reading.y > 0u) atomicAdd(histograms.at[uint(texel.z) * HISTOGRAM_BINS + reading.x], reading.y);
}
