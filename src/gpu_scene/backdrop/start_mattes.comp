#version 460
#include "gpu_scene/backdrop/mattes.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

ARGUMENTS {
  GroundDarkness darkness;
  MattesOut mattes;
  GroundView ground;
  Backdrop backdrop;
};

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, ground.size))) return;
  mattes.at[pixel.y * ground.size.x + pixel.x] = untraced_matte(backdrop, ground, darkness, pixel);
}
