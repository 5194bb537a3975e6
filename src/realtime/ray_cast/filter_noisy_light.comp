#version 460
// One step of an edge-avoiding wavelet filter that is guided by variance (Dammertz et al. 2010; Schied et al. 2017).
// Two pixels weigh each other alike, so a bright sample's light is spread and not lost.
#include "realtime/ray_cast/noisy_light.glsl"

layout(local_size_x = CAST_TILE, local_size_y = CAST_TILE) in;

ARGUMENTS {
  QuadsIn points;
  QuadsIn noisy;
  QuadsOut filtered;
  CastRules rules;
  int stride;
};

// How fast a neighbour's weight falls with the square of: the slope of the way to it, and the turn of its normal,
const float SLOPE_FALLOFF = 4.0, TURN_FALLOFF = 4.0;
// which a mirror adds this to.
const float GLOSSY_TURN_FALLOFF = 60.0;
// Light that differs by so many standard errors is an edge. Rare bright paths make the errors far from normal.
const float SIGNIFICANCE = 5.0;

void main() {
  ivec3 texel = ivec3(gl_GlobalInvocationID);
  if (any(greaterThanEqual(texel.xy, rules.size))) return;
  uint place = place_of(rules, texel);
  uvec4 words = noisy.at[place];
  if (words == uvec4(0u)) {
    filtered.at[place] = words;
    return;
  }
  NoisyLight own = unpack_noisy_light(words);
  uvec4 own_point = points.at[place];
  float own_luminance = luminance(own.light);

  vec3 light = vec3(0.0);
  vec2 openness = vec2(0.0);
  float total = 0.0, variance = 0.0, geometric_total = 0.0;
  for (int y = -2; y <= 2; ++y) {
    [[unroll]] for (int x = -2; x <= 2; ++x) {
      ivec2 pixel = texel.xy + stride * ivec2(x, y);
      if (any(greaterThanEqual(uvec2(pixel), uvec2(rules.size)))) continue;
      uint other_place = place_of(rules, ivec3(pixel, texel.z));
      uvec4 other_words = noisy.at[other_place], point = points.at[other_place];
      if (other_words == uvec4(0u)) continue;
      NoisyLight other = unpack_noisy_light(other_words);
      float slope = slope_between(own_point, point);
      vec4 turn = other.normal_and_gloss - own.normal_and_gloss;
      float gloss = max(own.normal_and_gloss.w, other.normal_and_gloss.w);
      float weight = exp(-0.4 * float(x * x + y * y) - SLOPE_FALLOFF * square(slope) -
                         (TURN_FALLOFF + GLOSSY_TURN_FALLOFF * gloss) * dot(turn, turn));
      // Openness has no variance to tell how far it may be blurred, but a shadow that touches must stay.
      if (stride <= 2) {
        openness += weight * other.openness_weight * vec2(other.openness, 1.0);
        geometric_total += weight;
      }
      float tolerance = SIGNIFICANCE * length(vec2(own.deviation, other.deviation)) + 1e-3 * own_luminance + 1e-30;
      weight *= exp(-square(min(abs(luminance(other.light) - own_luminance) / tolerance, 10.0)));
      light += weight * other.light;
      variance += square(weight * other.deviation);
      total += weight;
    }
  }
  own.light = light / total;
  own.deviation = sqrt(variance) / total;
  if (openness.y > 0.0) {
    own.openness = openness.x / openness.y;
    own.openness_weight = openness.y / geometric_total;
  }
  filtered.at[place] = pack_noisy_light(own);
}
