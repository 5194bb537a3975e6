#version 460
// Weights of 1, 3, 3, 1 along each axis. Every pixel gives the same in all, so a moving spark does not pulse.
#include "gpu/pass.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

IMAGE texture2DArray larger;
OUTPUT(rgba32f) writeonly image2DArray smaller;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  ivec2 size = imageSize(smaller).xy;
  if (any(greaterThanEqual(pixel, size))) return;
  vec4 sum = vec4(0.0);
  [[unroll]] for (int i = 0; i < 4; ++i) {
    vec2 place = vec2(pixel) + 0.125 + 0.75 * vec2(i & 1, i >> 1);
    sum += textureLod(sampler2DArray(larger, linear_clamp), vec3(place / vec2(size), gl_GlobalInvocationID.z), 0.0);
  }
  imageStore(smaller, ivec3(gl_GlobalInvocationID), 0.25 * sum);
}
