#version 460
// Resamples an equirectangular map as a cube, finely enough to miss no texel of a small sun.
#include "realtime/environment/cube.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

IMAGE texture2D map;
OUTPUT(rgba32f) writeonly image2DArray cube;

void main() {
  int side = imageSize(cube).x;
  int steps = clamp(textureSize(map, 0).x / (2 * side), 1, 32);
  vec3 sum = vec3(0.0);
  for (int i = 0; i < steps * steps; ++i) {
    vec2 uv = (vec2(gl_GlobalInvocationID.xy) + (vec2(i % steps, i / steps) + 0.5) / float(steps)) / float(side);
    sum += read_equirectangular(map, point_on_cube(uv, gl_GlobalInvocationID.z));
  }
  imageStore(cube, ivec3(gl_GlobalInvocationID), vec4(sum / float(steps * steps), 1.0));
}
