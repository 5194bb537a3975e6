#version 460
// Adds the light of each shadow ray that meets nothing. One that meets something which may let it through is listed.
#define TRACES_RAYS
#define MORE_BUFFERS  \
  QuadsIn shadows;    \
  RayStream stream;   \
  VectorsOut sums;    \
  WorkListOut unsure; \
  WordsOut faults
#define MORE_CONSTANTS uint size
#include "gpu/work_list.glsl"
// After the type of the list.
#include "gpu_trace/path/queues.glsl"
#include "gpu_trace/world/visibility.glsl"

Ray fetch_ray(uint index) {
  return read_shadow_ray(shadows, size, index);
}

void finish_ray(uint index, RayHit found) {
  if (found.triangle_id == ABSENT) {
    uvec4 light = shadows.at[2u * size + index];
    sums.at[light.w] += vec4(floats_of(light), 0.0);
  } else if (found.triangle_id == UNFINISHED) {
    report_fault(faults);
  } else if (!stops_shadow_rays(found.instance)) {
    unsure.at[reserve(unsure, 1u, PATHS_IN_GROUP)].x = index;
  }
}

#include "gpu_scene/rays/stream.glsl"

void main() {
  trace_stream(world, trees, tops, stream, EVERY_SURFACE, true);
}
