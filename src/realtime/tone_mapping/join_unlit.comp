#version 460
#include "gpu/pass.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

IMAGE texture2DArray lit;
IMAGE texture2DArray unlit;
OUTPUT(rgba32f) writeonly image2DArray light;

void main() {
  ivec3 texel = ivec3(gl_GlobalInvocationID);
  if (any(greaterThanEqual(texel, imageSize(light)))) return;
  imageStore(light, texel, texelFetch(lit, texel, 0) + vec4(texelFetch(unlit, texel, 0).rgb, 0.0));
}
