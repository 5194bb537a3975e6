#version 460
// The second half of sorting draws by id: a group writes those of one block, after all that come before them.
#include "gpu/group_scan.glsl"
#include "realtime/raster/draws.glsl"

layout(local_size_x = 256) in;

ARGUMENTS {
  World world;
  WordsIn marks;
  WorkListOut draws;
  uint blocks;
};

void main() {
  uint thread = gl_LocalInvocationID.x;
  uint earlier = 0u;
  for (uint block = thread; block < GROUP_INDEX; block += gl_WorkGroupSize.x) earlier += marks.at[block];
  uint bits = marks.at[blocks + THREAD_INDEX];
  uint place = scan_group(earlier).total;
  place += scan_group(uint(bitCount(bits))).before;
  for (; bits != 0u; bits &= bits - 1u) {
    uint id = THREAD_INDEX * 32u + uint(findLSB(bits));
    uint owner = world.owners.at[id];
    draws.at[place++] = pack_draw(owner, id - world.instances.at[owner].first_id, 0u);
  }
}
