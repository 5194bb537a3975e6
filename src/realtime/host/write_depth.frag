#version 460
// From metres along the view axis to a host's depth buffer.
#include "gpu/pass.glsl"

ARGUMENTS {
  vec4 terms;  // See depth_buffer_terms().
  float farthest;
  ivec2 target_size;
};

IMAGE texture2D metres;  // 0 for background.

void main() {
  float depth = texelFetch(metres, ivec2(gl_FragCoord.xy * vec2(textureSize(metres, 0)) / vec2(target_size)), 0).x;
  gl_FragDepth = depth == 0.0 ? farthest : clamp((terms.x * depth + terms.y) / (terms.z * depth + terms.w), 0.0, 1.0);
}
