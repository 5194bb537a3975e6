// What a pixel's sample keeps while its ray is traced. Blocks are numbered within a band of rows.
#ifndef RUSHLIGHT_REALTIME_SAMPLED_LIGHT_SAMPLES_GLSL
#define RUSHLIGHT_REALTIME_SAMPLED_LIGHT_SAMPLES_GLSL

#include "realtime/sampled_light/cuts.glsl"
#include "realtime/sampled_light/lobe_light.glsl"

const uint NO_PLACES = 0xffffffffu;

struct LightSample {
  LobeLight guide;  // The sum over all the lights of its stratum.
  // Two estimates from the one that was chosen, as multiples of that: of the light, were its ray to get through,
  LobeLight light;
  LobeLight control;    // and of the guide itself, whose mean is thus 1.
  uint places;          // A byte for each of the block's cells: its entry there, or 255.
  float entry_guide;    // That entry's, at this pixel.
  float randomness;     // From 0, if another try would give the same, to 1.
  float changed_share;  // Of the guide, from lights that have changed since the last frame.
  float diffuse_share;
  uint strata;  // In its block.
};

LightSample no_sample(float diffuse_share, uint strata) {
  return LightSample(LobeLight(0.0), LobeLight(0.0), LobeLight(0.0), NO_PLACES, 0.0, 0.0, 0.0, diffuse_share, strata);
}

bool is_near(View view, float depth, float metres) {
  const float most_pixels = 12.0;
  return metres < most_pixels * pixel_size_at(view, depth);
}

BUFFER(Picks, Pick, 8);

uint sampled_lamp(View view, float depth, uint slot, vec3 offset) {
  return slot | (is_near(view, depth, length(offset)) ? 0u : FAR_LAMP);
}

// In a pass whose groups are the quarters of blocks.
uvec2 pixel_in_block() {
  return gl_LocalInvocationID.xy + uvec2(corner_offset(gl_WorkGroupID.z)) * (BLOCK_SIDE / 2u);
}

// Its number, which is also that of its ray's result.
uint sample_index(View view, uint stratum, uvec2 in_block) {
  uint block = gl_WorkGroupID.y * uint(block_count(view).x) + gl_WorkGroupID.x;
  return (block * STRATA + stratum) * BLOCK_PIXELS + in_block.y * BLOCK_SIDE + in_block.x;
}

// Within the band.
ivec2 pixel_of_sample(View view, uint index) {
  uint block = index / (STRATA * BLOCK_PIXELS);
  uint width = uint(block_count(view).x);
  return ivec2(uvec2(block % width, block / width) * BLOCK_SIDE + uvec2(index, index / BLOCK_SIDE) % BLOCK_SIDE);
}

uint first_quad_of(uint index) {
  return index / BLOCK_PIXELS * BLOCK_PIXELS * QUADS_IN_SAMPLE + index % BLOCK_PIXELS;
}

// All but its guide.
void write_estimates(QuadsOut samples, uint index, LightSample taken) {
  uint first = first_quad_of(index);
  samples.at[first + BLOCK_PIXELS] = uvec4(pack_halves(taken.light), taken.places);
  samples.at[first + 2u * BLOCK_PIXELS] =
      uvec4(pack_halves(taken.control), packUnorm4x8(vec4(taken.randomness, taken.diffuse_share, 0.0, 0.0)) |
                                            floatBitsToUint(taken.entry_guide) & 0xffff0000u);
}

void write_sample(QuadsOut samples, uint index, LightSample taken) {
  samples.at[first_quad_of(index)] =
      pack_noisy_light(NoisyLight(taken.guide, 0.0, taken.strata | uint(taken.changed_share * 63.0 + 0.5) << 2u));
  write_estimates(samples, index, taken);
}

LightSample read_sample(QuadsIn samples, uint index) {
  uint first = first_quad_of(index);
  NoisyLight guide = unpack_noisy_light(samples.at[first]);
  uvec4 light = samples.at[first + BLOCK_PIXELS];
  uvec4 control = samples.at[first + 2u * BLOCK_PIXELS];
  vec2 shares = unpackUnorm4x8(control.w).xy;
  return LightSample(guide.light, unpack_halves(light.xyz), unpack_halves(control.xyz), light.w,
                     uintBitsToFloat(control.w & 0xffff0000u), shares.x, float(guide.links >> 2u) / 63.0, shares.y,
                     guide.links & 3u);
}

#endif
