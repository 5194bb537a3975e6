// A stable radix sort, a digit at a time. Each group has a run of the keys. The first pass drops those that are ABSENT.
#include "realtime/billboards/splats.glsl"

layout(local_size_x = SORT_DIGITS) in;

uint digit_of(uint key, uint shift) {
  return key >> shift & SORT_DIGITS - 1u;
}

// The places of this group's first key, and past its last.
uvec2 run_of(uint count, uint groups) {
  uint length = divide_up(divide_up(count, SORT_DIGITS), groups) * SORT_DIGITS;
  return min((gl_WorkGroupID.x + uvec2(0u, 1u)) * length, count);
}
