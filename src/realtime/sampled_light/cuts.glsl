// Where cuts and their tallies are kept.
#ifndef RUSHLIGHT_REALTIME_SAMPLED_LIGHT_CUTS_GLSL
#define RUSHLIGHT_REALTIME_SAMPLED_LIGHT_CUTS_GLSL

#include "gpu/pass.glsl"
#include "realtime/sampled_light/records.h"
#include "realtime/view.h"

BUFFER(Cuts, CutEntry, 16);

// A sample of a group of lights may find more than was expected. Beyond this, it counts for no more.
const float MOST_YIELD = 4.0;
const float STEPS_IN_YIELD = 32.0;

ivec2 block_count(View view) {
  return (view.size + int(BLOCK_SIDE) - 1) / int(BLOCK_SIDE);
}

// A block's corners are numbered by rows.
ivec2 corner_offset(uint corner) {
  return ivec2(corner & 1u, corner >> 1u);
}

uint first_of_cut(View view, ivec2 cell) {
  return uint(cell.y * (block_count(view).x + 1) + cell.x) * CUT_SIZE;
}

uint first_of_tallies(View view, ivec2 block) {
  return uint(block.y * block_count(view).x + block.x) * WORDS_IN_TALLIES;
}

// Any light at all counts for a step.
uint pack_tally(float yield) {
  return 1u | uint(ceil(min(yield, MOST_YIELD) * STEPS_IN_YIELD - 1e-3)) << 16u;
}

// The number of samples, and the sum of their yields.
vec2 unpack_tally(uint word) {
  return vec2(word & 0xffffu, float(word >> 16u) / STEPS_IN_YIELD);
}

#endif
