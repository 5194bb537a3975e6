#version 460
// Lists the pixels whose ray found something else than a neighbour's did. The neighbours' rays are spread over the
// sun's disc, so these miss only the faintest fringe of a penumbra.
#include "gpu/work_list.glsl"
#include "realtime/sun_rays/sun_rays.glsl"

const int SIDE = 16, REACH = 2, TILE = SIDE + 2 * REACH;
layout(local_size_x = SIDE, local_size_y = SIDE) in;

ARGUMENTS {
  WordsIn results;
  WorkListOut penumbra;
  View view;
};

shared uint tile[TILE * TILE];

void main() {
  ivec2 corner = ivec2(gl_WorkGroupID.xy) * SIDE - REACH;
  for (int i = int(gl_LocalInvocationIndex); i < TILE * TILE; i += SIDE * SIDE)
    tile[i] = sun_ray_result(results, view, 0u, clamp(corner + ivec2(i % TILE, i / TILE), ivec2(0), view.size - 1));
  barrier();

  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  int middle = (int(gl_LocalInvocationID.y) + REACH) * TILE + int(gl_LocalInvocationID.x) + REACH;
  uint own = tile[middle];
  bool differs = false;
  [[unroll]] for (int y = -REACH; y <= REACH; ++y) {
    [[unroll]] for (int x = -REACH; x <= REACH; ++x) {
      uint other = tile[middle + y * TILE + x];
      differs = differs || (other != own && other != NO_SUN_RAY);
    }
  }
  bool is_listed = differs && own != NO_SUN_RAY && all(lessThan(pixel, view.size));
  uint entry = reserve(penumbra, is_listed ? 1u : 0u, PENUMBRA_PIXELS_IN_GROUP);
  if (is_listed) penumbra.at[entry] = uvec2(pixel);
}
