#version 460
// Lists the motes that are in sight, which are few, so that their shadow rays fill whole subgroups.
#include "gpu/work_list.glsl"
#include "realtime/dust/mote.glsl"

layout(local_size_x = 128) in;

ARGUMENTS {
  WorkListOut seen;
  View view;
  Dust dust;
};

void main() {
  bool is_seen = find_mote(dust, view, THREAD_INDEX).fade > 0.0;
  uint place = reserve(seen, uint(is_seen), TRACED_MOTES_IN_GROUP);
  if (is_seen) seen.at[place].x = THREAD_INDEX;
}
