// The entries of a block's four cuts, each once, with the brightest first. A pixel weighs each cut by how near its cell
// is, so nothing changes abruptly from block to block.
#ifndef RUSHLIGHT_REALTIME_SAMPLED_LIGHT_BLOCK_LIGHTS_GLSL
#define RUSHLIGHT_REALTIME_SAMPLED_LIGHT_BLOCK_LIGHTS_GLSL

#include "realtime/sampled_light/cuts.glsl"

// An entry's light is stored as a multiple of its guide, which so cannot be 0. A hidden entry has this.
const float LEAST_GUIDE_PER_CHANCE = 0.01;

// What every pixel needs of an EmitterNode. Members are grouped in the order that a lamp's light asks for them.
struct BlockLight {
  vec3 center;
  float inverse_range_squared;
  vec3 strength;  // A lamp's own, or else the mean intensity.
  uint kind;
  vec4 guides;   // In each cut; 0 if that lacks it.
  vec4 chances;  // The same.
  float changed_share;
  float inverse_luminance;
  uint link;
  uint places;  // As LightSample::places.
  vec3 lean;
  float spread;
  vec3 middle;  // Of its box.
  uint node;
  vec3 half_size;
  uint path;        // 0 for a light that is an entry of all four cuts.
  bool is_doubted;  // Whether so little of its light is seen that a walk should not go by power.
  bool is_clear;    // Whether no sample round the block has lately found it shadowed.
};

// A block's list starts with a quad of its own: the counts of its major entries, of its strata and of its minor
// entries. Every pixel weighs all of the major ones, and one of the minor ones, which come last.
uint first_of_list(View view) {
  return (gl_WorkGroupID.y * uint(block_count(view).x) + gl_WorkGroupID.x) * QUADS_IN_LIST;
}

uint first_of_entry(uint list, uint index) {
  return list + 1u + index * QUADS_IN_BLOCK_LIGHT;
}

// Two floats of 16 bits.
uvec4 pack_short_floats(vec4 low, vec4 high) {
  return floatBitsToUint(low) >> 16u | floatBitsToUint(high) & 0xffff0000u;
}

void write_block_light(QuadsOut lists, uint first, BlockLight light) {
  lists.at[first] = floatBitsToUint(vec4(light.center, light.inverse_range_squared));
  lists.at[first + 1u] = uvec4(floatBitsToUint(light.strength), light.kind);
  lists.at[first + 2u] = pack_short_floats(light.guides, light.chances);
  lists.at[first + 3u] =
      uvec4(floatBitsToUint(vec2(light.changed_share, light.inverse_luminance)), light.link, light.places);
  lists.at[first + 4u] = floatBitsToUint(vec4(light.lean, light.spread));
  lists.at[first + 5u] = uvec4(floatBitsToUint(light.middle), light.node << 1u | uint(light.is_clear));
  lists.at[first + 6u] = uvec4(floatBitsToUint(light.half_size), light.path << 1u | uint(light.is_doubted));
}

BlockLight read_block_light(QuadsIn lists, uint first) {
  vec4 place = uintBitsToFloat(lists.at[first]);
  uvec4 light = lists.at[first + 1u];
  uvec4 shares = lists.at[first + 2u];
  uvec4 rest = lists.at[first + 3u];
  vec4 shape = uintBitsToFloat(lists.at[first + 4u]);
  uvec4 box = lists.at[first + 5u];
  uvec4 size = lists.at[first + 6u];
  return BlockLight(place.xyz, place.w, uintBitsToFloat(light.xyz), light.w, uintBitsToFloat(shares << 16u),
                    uintBitsToFloat(shares & 0xffff0000u), uintBitsToFloat(rest.x), uintBitsToFloat(rest.y), rest.z,
                    rest.w, shape.xyz, shape.w, uintBitsToFloat(box.xyz), box.w >> 1u, uintBitsToFloat(size.xyz),
                    size.w >> 1u, (size.w & 1u) != 0u, (box.w & 1u) != 0u);
}

#endif
