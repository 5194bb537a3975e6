#version 460
#include "realtime/shadows/reset.glsl"

layout(local_size_x = 32, local_size_y = 16) in;

ARGUMENTS {
  PatchesIn patches;
};

IMAGE(0) uniform texture2D statics;
OUTPUT(1, r32ui) uniform writeonly uimage2D depths;

void main() {
  TilePatch part = patches.at[gl_WorkGroupID.x];
  [[unroll]] for (int i = 0; i < 32; ++i) {
    ivec2 offset = ivec2(gl_LocalInvocationID.xy + gl_WorkGroupSize.xy * uvec2(i % 4, i / 4));
    if (max(offset.x, offset.y) >= part.side) continue;
    imageStore(depths, part.corner + offset,
               uvec4(floatBitsToUint(starting_depth(part, statics, part.corner + offset))));
  }
}
