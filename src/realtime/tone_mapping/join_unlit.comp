#version 460
#include "gpu/pass.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

IMAGE texture2D lit;
IMAGE texture2D unlit;
OUTPUT(rgba32f) writeonly image2D light;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(light)))) return;
  imageStore(light, pixel, texelFetch(lit, pixel, 0) + vec4(texelFetch(unlit, pixel, 0).rgb, 0.0));
}
