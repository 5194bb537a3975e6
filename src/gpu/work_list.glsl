// A list that one pass fills, and that sets the size of the next pass's dispatch. See work_list() in frame_graph.hpp.
#ifndef RUSHLIGHT_GPU_WORK_LIST_GLSL
#define RUSHLIGHT_GPU_WORK_LIST_GLSL

#include "gpu/pass.glsl"

layout(buffer_reference, scalar, buffer_reference_align = 16) readonly buffer WorkListIn {
  uvec3 groups;
  uint count;
  uvec2 at[];
};

layout(buffer_reference, scalar, buffer_reference_align = 16) buffer WorkListOut {
  uvec3 groups;
  uint count;
  uvec2 at[];
};

// Makes the list's dispatch at least this large.
void request_groups(WorkListOut list, uint groups) {
  atomicMax(list.groups.x, min(groups, GROUPS_PER_ROW));
  if (groups > GROUPS_PER_ROW) atomicMax(list.groups.y, divide_up(groups, GROUPS_PER_ROW));
}

// Takes `count` entries for this thread and returns the first. One thread counts for its whole subgroup.
uint reserve(WorkListOut list, uint count, uint entries_per_group) {
  uint total = subgroupAdd(count);
  uint first = 0u;
  if (subgroupElect() && total > 0u) {
    first = atomicAdd(list.count, total);
    request_groups(list, divide_up(first + total, entries_per_group));
  }
  return subgroupBroadcastFirst(first) + subgroupExclusiveAdd(count);
}

#endif
