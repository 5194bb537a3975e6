#version 460
// The mean of three by three cells, some way apart, whose rays are about as long.
#include "realtime/tile_lights/history.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  int stride;
};

IMAGE texture2D light;  // And the ray's metres.
OUTPUT(rgba32f) writeonly image2D spread;

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  ivec2 size = imageSize(spread);
  if (any(greaterThanEqual(cell, size))) return;
  float metres = texelFetch(light, cell, 0).a;
  vec4 sum = vec4(0.0);
  [[unroll]] for (int i = 0; i < 9; ++i) {
    vec4 other = texelFetch(light, mirrored(cell + stride * (ivec2(i % 3, i / 3) - 1), size), 0);
    sum += distance_weight(other.a, metres, BROAD_TOLERANCE) * vec4(other.rgb, 1.0);
  }
  imageStore(spread, cell, vec4(sum.rgb / sum.a, metres));
}
