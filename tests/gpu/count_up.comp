#version 460
#include "gpu/pass.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

VARIANT(0) bool has_copy = false;

OUTPUT(r32ui) writeonly uimage2D counts;
IMAGE utexture2D before;  // One black texel if there is none.
OUTPUT(r32ui) writeonly uimage2D copy;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  uint count = texelFetch(before, min(pixel, textureSize(before, 0) - 1), 0).x + 1u +
               uint(pixel.y * imageSize(counts).x + pixel.x);
  imageStore(counts, pixel, uvec4(count));
  if (has_copy) imageStore(copy, pixel, uvec4(count));
}
