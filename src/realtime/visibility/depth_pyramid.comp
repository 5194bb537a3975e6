#version 460
// The farthest depth in squares of 4 to 64 pixels. A group makes every level of one tile.
#include "realtime/raster/raster_view.h"
#include "realtime/visibility/visibility.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

ARGUMENTS {
  Visibility visibility;
  FloatsOut pyramid;
  ivec2 size;
};

shared float depths[16][16];

void main() {
  float farthest = 1.0;
  [[unroll]] for (int i = 0; i < 16; ++i) {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy) * 4 + ivec2(i % 4, i / 4);
    farthest = min(farthest, visible_at(visibility, min(pixel, size - 1)).depth);
  }
  uvec2 thread = gl_LocalInvocationID.xy;
  [[unroll]] for (uint level = 0u; level < PYRAMID_LEVELS; ++level) {
    uint apart = 1u << level;
    if (thread % apart == uvec2(0u)) {
      uvec2 other = thread + apart / 2u;
      if (level > 0u) {
        farthest =
            min(min(farthest, depths[thread.y][other.x]), min(depths[other.y][thread.x], depths[other.y][other.x]));
      }
      depths[thread.y][thread.x] = farthest;
      uvec2 texel = gl_GlobalInvocationID.xy >> level;
      uint start = pyramid_level_start(gl_NumWorkGroups.x * gl_NumWorkGroups.y, level);
      pyramid.at[start + texel.y * (gl_NumWorkGroups.x * 16u >> level) + texel.x] = farthest;
    }
    barrier();
  }
}
