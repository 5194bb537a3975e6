#version 460
// A path that has hit a blended surface stops there by its alpha, or goes on to the next.
#define TRACES_RAYS
#define MORE_BUFFERS \
  QuadsIn paths;     \
  QuadsIn command;   \
  QuadsOut hits;     \
  WordsOut faults
#define MORE_CONSTANTS \
  uint size;           \
  uint vertex
#include "gpu_trace/path/queues.glsl"
#include "gpu_trace/world/visibility.glsl"

layout(local_size_x = PATHS_IN_GROUP) in;

void main() {
  if (THREAD_INDEX >= command.at[0].w) return;
  Hit first = unpack_hit(hits.at[THREAD_INDEX]);
  if (first.instance == ABSENT || (world.instances.at[first.instance].flags & BLENDED) == 0u) return;
  Path path = read_path(paths, size, THREAD_INDEX);
  Layer layer = Layer(NO_HIT, MISS, 0.0);
  for (uint count = 0u; count < MOST_LAYERS; ++count) {
    layer = next_layer(path.ray, path.state.history.from_camera, layer.found);
    if (stops_at_layer(path.numbers, vertex, count, layer.alpha)) break;
  }
  hits.at[THREAD_INDEX] = pack_hit(layer.hit);
  check_loops(faults);
}
