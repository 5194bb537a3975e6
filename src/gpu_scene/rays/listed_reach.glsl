// A listed shadow ray's reach and its light's unseen layers, in one word. A light that has any takes the sign and the
// lowest byte, which shortens its rays by a few parts in 100,000.
#ifndef RUSHLIGHT_GPU_SCENE_RAYS_LISTED_REACH_GLSL
#define RUSHLIGHT_GPU_SCENE_RAYS_LISTED_REACH_GLSL

uint pack_reach(float reach, uint unseen_layers) {
  uint bits = floatBitsToUint(reach);
  return unseen_layers == 0u ? bits : (max(bits, 256u) - 256u) & ~255u | unseen_layers | 1u << 31u;
}

float unpack_reach(uint word) {
  return abs(uintBitsToFloat(word));
}

uint unpack_unseen_layers(uint word) {
  return word >> 31u != 0u ? word & 255u : 0u;
}

#endif
