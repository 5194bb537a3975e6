#version 460
// Moves each cell that was visited to where its best visitor stood.
#include "realtime/radiance_cache/cells.glsl"

layout(local_size_x = 64) in;

ARGUMENTS {
  WorkListIn visitors;
  WordsOut table;
  QuadsOut cells;
  CacheGrid grid;
};

void main() {
  if (THREAD_INDEX >= min(visitors.count, grid.slots)) return;
  QuadsIn quads = QuadsIn(visitors);
  uvec4 head = quads.at[1u + 3u * THREAD_INDEX];
  uint slot = head.x, ticket = head.y;
  if (table.at[TICKETS + slot] != ticket) return;
  uvec4 point = quads.at[2u + 3u * THREAD_INDEX];
  cells.at[CELL_QUADS * slot + CELL_LOOKOUT] = quads.at[3u + 3u * THREAD_INDEX];
  cells.at[CELL_QUADS * slot + CELL_HIGH] = uvec4(floatBitsToUint(grid.origin.high), point.w);
  cells.at[CELL_QUADS * slot + CELL_LOW] = uvec4(floatBitsToUint(grid.origin.low + uintBitsToFloat(point.xyz)), head.z);
  table.at[STATES + slot] = grid.frame << STATE_FRAME_SHIFT | IS_ADMITTED | table.at[STATES + slot] & IS_LIT |
                            LAST_GENERATION - (ticket >> 30u);
}
