// A colour of any brightness in 44 bits: three mantissas of 12 and one exponent. That leaves 20 bits of two words
// spare.
#ifndef RUSHLIGHT_REALTIME_PACKED_LIGHT_GLSL
#define RUSHLIGHT_REALTIME_PACKED_LIGHT_GLSL

#include "optics/shared.h"

// `light` is finite, and not negative.
uvec2 pack_light(vec3 light, uint spare) {
  uint exponent = max(floatBitsToUint(max_component(light) * (1.0 + 1.0 / 4096.0)) >> 23u, 12u);
  uvec3 mantissas = min(uvec3(light * uintBitsToFloat((265u - exponent) << 23u) + 0.5), 4095u);
  return uvec2(mantissas.r | mantissas.g << 12u | exponent << 24u, mantissas.b | spare << 12u);
}

vec3 unpack_light(uvec2 words) {
  return vec3(uvec3(words.x, words.x >> 12u, words.y) & 4095u) * uintBitsToFloat(((words.x >> 24u) - 11u) << 23u);
}

uint spare_bits(uvec2 words) {
  return words.y >> 12u;
}

// A number that is not negative, in those 20 bits.
uint to_spare_bits(float value) {
  return floatBitsToUint(abs(value)) >> 11u;
}

float from_spare_bits(uint bits) {
  return uintBitsToFloat(bits << 11u);
}

#endif
