// A pixel's noisy light over its albedo, as the filter passes it on.
#include "gpu_scene/packing.h"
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

// How steeply the way between two points, as MAIN_POINT has them, leaves their surfaces. It is 0 within one plane.
float slope_between(uvec4 point, uvec4 other) {
  vec3 way = uintBitsToFloat(other.xyz) - uintBitsToFloat(point.xyz);
  return (abs(dot(way, unpack_direction(point.w))) + abs(dot(way, unpack_direction(other.w)))) *
         inversesqrt(dot(way, way) + 1e-30);
}
