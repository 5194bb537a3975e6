#version 460
#include "realtime/shadows/reset.glsl"

ARGUMENTS {
  PatchesIn patches;
  int atlas_side;
};

layout(location = 0) flat out int index;

void main() {
  index = gl_InstanceIndex;
  ivec2 corner = ivec2(0x1a, 0x34) >> gl_VertexIndex & 1;  // Two triangles.
  vec2 texel = vec2(patches.at[index].corner + corner * patches.at[index].side);
  gl_Position = vec4(2.0 * texel / float(atlas_side) - 1.0, 0.0, 1.0);
}
