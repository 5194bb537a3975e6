#version 460
#include "realtime/shadows/reset.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

ARGUMENTS {
  PatchesIn patches;
  PairsOut tints;
  int width;
};

void main() {
  TilePatch part = patches.at[gl_WorkGroupID.x];
  [[unroll]] for (int i = 0; i < 16; ++i) {
    ivec2 offset = ivec2(gl_LocalInvocationID.xy) + 16 * ivec2(i % 4, i / 4);
    ivec2 texel = part.corner / 2 + offset;
    if (max(offset.x, offset.y) < part.side / 2) tints.at[texel.y * width + texel.x] = uvec2(0u);
  }
}
