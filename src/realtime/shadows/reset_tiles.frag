#version 460
#include "realtime/shadows/reset.glsl"

ARGUMENTS {
  PatchesIn patches;
  int atlas_side;
};

IMAGE texture2D statics;

layout(location = 0) flat in int index;

void main() {
  gl_FragDepth = starting_depth(patches.at[index], statics, ivec2(gl_FragCoord.xy));
}
