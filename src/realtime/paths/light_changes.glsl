// By how much some light has changed since the last frame, as far as the cache knows: see light_cells.comp.
#ifndef RUSHLIGHT_REALTIME_PATHS_LIGHT_CHANGES_GLSL
#define RUSHLIGHT_REALTIME_PATHS_LIGHT_CHANGES_GLSL

// Three floats of 16 bits, and whether they are known.
uvec2 pack_change(vec3 change, bool is_known) {
  uvec3 bits = (floatBitsToUint(clamp(mix(change, vec3(0.0), isnan(change)), -1e18, 1e18)) + 0x8000u) >> 16u;
  return uvec2(bits.r | bits.g << 16u, bits.b | uint(is_known) << 16u);
}

// Its alpha is 1 if it is known.
vec4 unpack_change(uvec2 words) {
  return vec4(uintBitsToFloat(uvec3(words.x << 16u, words.x & 0xffff0000u, words.y << 16u)), words.y >> 16u);
}

#endif
