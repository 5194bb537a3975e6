// A pixel's noisy light over its albedo, as the filter passes it on.
#include "realtime/ray_cast/cast.glsl"

struct NoisyLight {
  vec3 light;
  float deviation;  // The standard error of its luminance.
  float openness;
  float openness_weight;
  vec4 normal_and_gloss;  // Zero if no surface reflects it.
};

uvec4 pack_noisy_light(NoisyLight value) {
  return uvec4(pack_light(value.light, to_spare_bits(value.deviation)),
               packHalf2x16(vec2(value.openness, value.openness_weight)), packSnorm4x8(value.normal_and_gloss));
}

NoisyLight unpack_noisy_light(uvec4 words) {
  vec2 openness = unpackHalf2x16(words.z);
  return NoisyLight(unpack_light(words.xy), from_spare_bits(spare_bits(words.xy)), openness.x, openness.y,
                    unpackSnorm4x8(words.w));
}
