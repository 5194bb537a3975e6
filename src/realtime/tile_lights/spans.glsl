// Where along their rays the pixels of each block need light: in two words that are 0 at first, and only grow.
#ifndef RUSHLIGHT_REALTIME_TILE_LIGHTS_SPANS_GLSL
#define RUSHLIGHT_REALTIME_TILE_LIGHTS_SPANS_GLSL

#include "gpu_scene/fog/spans.glsl"
#include "realtime/tile_lights/records.h"

// Words that compare as their floats do.
uint ordered_word(float value) {
  uint bits = floatBitsToUint(value);
  return bits >> 31u != 0u ? ~bits : bits | 1u << 31u;
}

float ordered_value(uint word) {
  return uintBitsToFloat(word >> 31u != 0u ? word & ~(1u << 31u) : ~word);
}

uint block_index(ivec2 size, ivec2 block) {
  return uint(block.y * tile_counts(size).x * BLOCKS_IN_TILE + block.x);
}

void include_span(WordsOut spans, ivec2 size, ivec2 pixel, vec2 span) {
  uint place = 2u * block_index(size, pixel / block_side(size));
  uvec2 words = uvec2(ordered_word(-span.x), ordered_word(span.y));
  [[unroll]] for (uint end = 0u; end < 2u; ++end) {
    if (spans.at[place + end] < words[end]) atomicMax(spans.at[place + end], words[end]);
  }
}

#endif
