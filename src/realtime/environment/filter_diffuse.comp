#version 460
// The environment's cosine-weighted mean round each direction, summed over every texel of a small copy.
#include "realtime/environment/cube.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

IMAGE texture2DArray source;
OUTPUT(rgba32f) writeonly image2DArray filtered;

void main() {
  vec2 uv = (vec2(gl_GlobalInvocationID.xy) + 0.5) / float(imageSize(filtered).x);
  vec3 normal = normalize(point_on_cube(uv, gl_GlobalInvocationID.z));
  int side = textureSize(source, 0).x;
  vec4 sum = vec4(0.0);
  for (int face = 0; face < 6; ++face) {
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        // A texel's solid angle falls with the cube of its distance, and one more makes the cosine.
        vec3 point = point_on_cube((vec2(x, y) + 0.5) / float(side), uint(face));
        float weight = max(dot(normal, point), 0.0) / square(dot(point, point));
        sum += vec4(texelFetch(source, ivec3(x, y, face), 0).rgb, 1.0) * weight;
      }
    }
  }
  imageStore(filtered, ivec3(gl_GlobalInvocationID), sum / sum.w);
}
