#version 460
// The noise covers its range in any three by three cells, so their mean is nearly free of it.
#include "realtime/fog/inscattering.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

OUTPUT(rgba32f) writeonly image2D smoothed;

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(cell, imageSize(smoothed)))) return;
  float metres = texelFetch(inscattering_moments, cell, 0).z;
  vec4 sum = vec4(0.0);
  [[unroll]] for (int i = 0; i < 9; ++i) {
    ivec2 other = clamp(cell + ivec2(i % 3, i / 3) - 1, ivec2(0), imageSize(smoothed) - 1);
    float weight = saturate(1.0 - 8.0 * abs(texelFetch(inscattering_moments, other, 0).z - metres) / max(metres, 1e-9));
    sum += weight * vec4(texelFetch(inscattered_light, other, 0).rgb, 1.0);
  }
  imageStore(smoothed, cell, sum / sum.a);
}
