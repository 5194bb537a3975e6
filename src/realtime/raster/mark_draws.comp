#version 460
// The first half of sorting draws by id: a bit for each, and a count for each block of bits.
#include "realtime/raster/draws.glsl"

layout(local_size_x = 256) in;

ARGUMENTS {
  World world;
  WorkListIn draws;
  WordsOut marks;  // The counts, then the bits.
  uint blocks;
};

void main() {
  if (THREAD_INDEX >= draws.count) return;
  uvec2 draw = draws.at[THREAD_INDEX];
  uint id = world.instances.at[draw.x].first_id + meshlet_of(draw);
  atomicOr(marks.at[blocks + id / 32u], 1u << id % 32u);
  atomicAdd(marks.at[id / (32u * gl_WorkGroupSize.x)], 1u);
}
