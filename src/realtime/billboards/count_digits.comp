#version 460
#include "realtime/billboards/sorting.glsl"

ARGUMENTS {
  WordsIn count;
  PairsIn keys;
  WordsOut histograms;  // For each group.
  uint groups;
  uint shift;
};

shared uint counts[SORT_DIGITS];

void main() {
  uint thread = gl_LocalInvocationIndex;
  counts[thread] = 0u;
  barrier();
  uvec2 run = run_of(count.at[0], groups);
  for (uint place = run.x + thread; place < run.y; place += SORT_DIGITS) {
    uint key = keys.at[place].x;
    if (key != ABSENT) atomicAdd(counts[digit_of(key, shift)], 1u);
  }
  barrier();
  histograms.at[gl_WorkGroupID.x * SORT_DIGITS + thread] = counts[thread];
}
