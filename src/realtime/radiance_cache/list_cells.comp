#version 460
// Frees the cells that nothing visits any more, and lists the rest.
#include "realtime/radiance_cache/cells.glsl"

layout(local_size_x = 256) in;

ARGUMENTS {
  WordsOut table;
  WorkListOut live;
  uint frame;
  uint paths;
};

const uint MOST_IDLE_FRAMES = 24u;

void main() {
  uint slot = THREAD_INDEX;
  // The list's dispatch has a thread for each path.
  if (slot == 0u) request_groups(live, divide_up(paths, 64u));
  uint key = table.at[KEYS + slot];
  if (key == 0u) return;
  uint state = table.at[STATES + slot];
  table.at[TICKETS + slot] = 0u;
  uint idle_frames = ((frame << STATE_FRAME_SHIFT) - (state >> STATE_FRAME_SHIFT << STATE_FRAME_SHIFT)) >> STATE_FRAME_SHIFT;
  if (state != 0u && idle_frames <= MOST_IDLE_FRAMES) {
    uint place = reserve(live, 1u, 64u);
    if (place < MOST_CELL_PATHS) {
      live.at[place] = uvec2(slot, key);
      return;
    }
  }
  table.at[KEYS + slot] = 0u;
  table.at[STATES + slot] = 0u;
}
