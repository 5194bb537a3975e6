#version 460
// Keeps the first channels of each texel of four words.
#include "gpu/pass.glsl"

layout(local_size_x = 256) in;

ARGUMENTS {
  WordsIn texels;
  WordsOut packed_words;
  uint channels;
  uint words;
};

void main() {
  if (THREAD_INDEX < words) packed_words.at[THREAD_INDEX] = texels.at[THREAD_INDEX / channels * 4u + THREAD_INDEX % channels];
}
