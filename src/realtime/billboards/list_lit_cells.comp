#version 460
// A group lists the cells of one column of the grid that any billboard takes light from.
#include "realtime/billboards/lit_cells.glsl"

layout(local_size_x = LIGHT_SLICES) in;

ARGUMENTS {
  SortedSplats sorted;
  WorkListOut listed;
  WordsOut places;  // Of each cell in the list, or ABSENT.
  SplatLines lines;
  LightGrid grid;
};

shared uint needed[4];

void main() {
  uint thread = gl_LocalInvocationIndex;
  if (thread < 4u) needed[thread] = 0u;
  barrier();
  ivec2 column = ivec2(gl_WorkGroupID.xy);
  uvec4 slices = uvec4(0u);
  for (uint quad = thread; quad * SPLATS_IN_QUAD < sorted.count.at[0]; quad += LIGHT_SLICES) {
    uvec4 bits = splats_in(sorted, lines, lines.tiles.x + lines.tiles.y, lines.cells.x, column, quad);
    [[unroll]] for (uint word = 0u; word < 4u; ++word) {
      for (uint left = bits[word]; left != 0u; left &= left - 1u) {
        ivec2 range =
            ivec2(unpack_box(sorted.boxes.at[quad * SPLATS_IN_QUAD + 32u * word + uint(findLSB(left))]).slices);
        ivec4 first = range.x - ivec4(0, 32, 64, 96), last = range.y - ivec4(0, 32, 64, 96);
        uvec4 within = uvec4(~0u) << clamp(first, 0, 31) & uvec4(~0u) >> 31 - clamp(last, 0, 31);
        slices |= within * uvec4(lessThan(first, ivec4(32))) * uvec4(greaterThanEqual(last, ivec4(0)));
      }
    }
  }
  slices = subgroupOr(slices);
  [[unroll]] for (uint word = 0u; word < 4u; ++word) {
    if (subgroupElect()) atomicOr(needed[word], slices[word]);
  }
  barrier();

  uint is_needed = needed[thread / 32u] >> thread % 32u & 1u;
  uint place = reserve(listed, is_needed, 64u), number = number_of_cell(grid, ivec3(column, thread));
  if (is_needed != 0u) listed.at[place].x = number;
  places.at[number] = is_needed != 0u ? place : ABSENT;
}
