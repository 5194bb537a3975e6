#version 460
// Finds what each path's ray hits, and sets the size of the passes that look at the hits.
#define TRACES_RAYS
#define MORE_BUFFERS \
  QuadsIn paths;     \
  RayStream stream;  \
  QuadsOut hits;     \
  QuadsOut command;  \
  WordsOut faults
#define MORE_CONSTANTS uint size
#include "gpu_trace/path/queues.glsl"
#include "gpu_trace/world/visibility.glsl"

VARIANT(2) bool from_camera = false;

Ray fetch_ray(uint index) {
  return read_path_ray(paths, size, index, from_camera);
}

void finish_ray(uint index, RayHit found) {
  if (found.triangle_id == UNFINISHED) report_fault(faults);
  hits.at[index] = pack_hit(hit_of(found));
}

#include "gpu_scene/rays/stream.glsl"

void main() {
  if (gl_GlobalInvocationID == uvec3(0u)) {
    uint groups = divide_up(stream.count, PATHS_IN_GROUP);
    command.at[0] = uvec4(min(groups, GROUPS_PER_ROW), divide_up(groups, GROUPS_PER_ROW), 1u, stream.count);
  }
  trace_stream(world, trees, tops, stream, from_camera ? EVERY_SURFACE | RAY_SKIPS_BACKS : EVERY_SURFACE, false);
}
