#version 460
#include "realtime/shadows/reset.glsl"

// Images are stored in small blocks, which a row of 32 threads would only half fill.
layout(local_size_x = 8, local_size_y = 32) in;

ARGUMENTS {
  PatchesIn patches;
};

IMAGE texture2D statics;
OUTPUT(r32ui) writeonly uimage2D depths;

void main() {
  TilePatch part = patches.at[gl_WorkGroupID.x];
  ivec2 first = ivec2(gl_WorkGroupID.z % 2u, gl_WorkGroupID.z / 2u) * 64;
  if (max(first.x, first.y) >= part.side) return;
  [[unroll]] for (int i = 0; i < 16; ++i) {
    ivec2 offset = first + ivec2(gl_LocalInvocationID.xy + gl_WorkGroupSize.xy * uvec2(i % 8, i / 8));
    if (max(offset.x, offset.y) >= part.side) continue;
    imageStore(depths, part.corner + offset,
               uvec4(floatBitsToUint(starting_depth(part, statics, part.corner + offset))));
  }
}
