#version 460
// Frees the cells that nothing visits any more, and lists the rest.
#include "realtime/radiance_cache/cells.glsl"

layout(local_size_x = 256) in;

ARGUMENTS {
  WordsOut table;
  WorkListOut live;
  uint frame;
  CellPaths paths;
};

const uint MOST_IDLE_FRAMES = 24u;

void keep_or_free(uint slot, uint key) {
  uint state = table.at[STATES + slot];
  table.at[TICKETS + slot] = 0u;
  uint idle_frames =
      ((frame << STATE_FRAME_SHIFT) - (state >> STATE_FRAME_SHIFT << STATE_FRAME_SHIFT)) >> STATE_FRAME_SHIFT;
  if (state != 0u && idle_frames <= MOST_IDLE_FRAMES) {
    uint place = reserve(live, 1u, 64u);
    if (place < paths.most) {
      live.at[place] = uvec2(slot, key);
      return;
    }
  }
  table.at[KEYS + slot] = 0u;
  table.at[STATES + slot] = 0u;
}

// A thread takes a bucket.
void main() {
  // The list's dispatch has a thread for each path.
  if (THREAD_INDEX == 0u) request_groups(live, divide_up(paths.usual, 64u));
  if ((QuadsIn(table).at[2u * THREAD_INDEX] | QuadsIn(table).at[2u * THREAD_INDEX + 1u]) == uvec4(0u)) return;
  for (uint slot = BUCKET_SLOTS * THREAD_INDEX; slot < BUCKET_SLOTS * (THREAD_INDEX + 1u); ++slot) {
    if (table.at[KEYS + slot] != 0u) keep_or_free(slot, table.at[KEYS + slot]);
  }
}
