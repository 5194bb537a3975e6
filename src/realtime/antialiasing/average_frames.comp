#version 460
#include "gpu/pass.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

ARGUMENTS {
  float share;
};

IMAGE texture2D light;
IMAGE texture2D past;
OUTPUT(rgba32f) writeonly image2D mean;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(mean)))) return;
  vec4 before = texelFetch(past, pixel, 0);
  imageStore(mean, pixel, before + (texelFetch(light, pixel, 0) - before) * share);
}
