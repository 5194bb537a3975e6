#version 460
#include "gpu/group_scan.glsl"
#include "realtime/billboards/sorting.glsl"

ARGUMENTS {
  WordsIn count;
  PairsIn keys;
  WordsIn histograms;
  WordsOut sorted_count;
  PairsOut sorted;
  uint groups;
  uint shift;
};

const uint HOLDER_WORDS = SORT_DIGITS / 32u;
shared uint starts[SORT_DIGITS];
shared uint holders[HOLDER_WORDS][SORT_DIGITS];  // For each digit, a bit for each thread whose key has it.

void main() {
  uint thread = gl_LocalInvocationIndex;
  uint total = 0u, earlier = 0u;
  for (uint group = 0u; group < groups; ++group) {
    uint own = histograms.at[group * SORT_DIGITS + thread];
    total += own;
    earlier += group < gl_WorkGroupID.x ? own : 0u;
  }
  Scan scan = scan_group(total);
  uint start = scan.before + earlier;
  if (gl_GlobalInvocationID.x == 0u) sorted_count.at[0] = scan.total;

  uvec2 run = run_of(count.at[0], groups);
  for (uint first = run.x; first < run.y; first += SORT_DIGITS) {
    starts[thread] = start;
    [[unroll]] for (uint word = 0u; word < HOLDER_WORDS; ++word) holders[word][thread] = 0u;
    barrier();
    uvec2 entry = uvec2(ABSENT);
    if (first + thread < run.y) entry = keys.at[first + thread];
    uint digit = digit_of(entry.x, shift);
    if (entry.x != ABSENT) atomicOr(holders[thread / 32u][digit], 1u << thread % 32u);
    barrier();
    uint place = starts[digit];
    [[unroll]] for (uint word = 0u; word < HOLDER_WORDS; ++word) {
      uint before = word < thread / 32u ? ~0u : word == thread / 32u ? (1u << thread % 32u) - 1u : 0u;
      place += uint(bitCount(holders[word][digit] & before));
      start += uint(bitCount(holders[word][thread]));
    }
    if (entry.x != ABSENT) sorted.at[place] = entry;
    barrier();
  }
}
