#version 460
// Divides each pixel's noisy light by its albedo, so that the filter leaves textures sharp. The surface that reflects
// more becomes the main one.
#include "realtime/ray_cast/noisy_light.glsl"
#include "realtime/surfaces/surface.glsl"

layout(local_size_x = 256) in;

ARGUMENTS {
  VectorsOut sums;
  QuadsOut demodulated;
  CastRules rules;
};

vec4 sum_at(uint plane) {
  return sums.at[plane * rules.places + THREAD_INDEX];
}

void main() {
  if (THREAD_INDEX >= rules.places) return;
  vec4 noisy = sum_at(SUM_NOISY);
  vec3 albedo = sum_at(SUM_ALBEDO).rgb;
  vec2 openness = sum_at(SUM_OPENNESS).xy;
  float weight = luminance(albedo), count = float(rules.samples), squared = square(min(luminance(noisy.rgb), 1e18));
  float other_weight = sum_at(SUM_ALBEDO).a;
  if (other_weight > 0.5 * weight) {
    QuadsOut points = QuadsOut(sums);
    uvec4 first = points.at[MAIN_POINT * rules.places + THREAD_INDEX];
    points.at[MAIN_POINT * rules.places + THREAD_INDEX] = points.at[OTHER_POINT * rules.places + THREAD_INDEX];
    points.at[OTHER_POINT * rules.places + THREAD_INDEX] = first;
    sums.at[SUM_ALBEDO * rules.places + THREAD_INDEX].a = max(weight - other_weight, 0.0);
  }
  // Of the sum. One sample tells nothing of it.
  float variance = count > 1.0 ? max(count * noisy.a - squared, 0.0) / (count - 1.0) : squared;
  demodulated.at[THREAD_INDEX] =
      !(weight > 1e-12)
          ? uvec4(0u)
          : pack_noisy_light(NoisyLight(finite_light(noisy.rgb / padded(albedo)), min(sqrt(variance) / weight, 1e18),
                                        openness.y > 0.0 ? openness.x / openness.y : 0.0, min(openness.y / weight, 1.0),
                                        sum_at(SUM_NORMAL) / weight));
}
