#version 460
#include "gpu_scene/backdrop/mattes.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

ARGUMENTS {
  MattesIn mattes;
  Backdrop backdrop;
};

IMAGE texture2D light;
OUTPUT(rgba32f) writeonly image2D grounded;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(grounded);
  if (any(greaterThanEqual(pixel, size))) return;
  imageStore(grounded, pixel,
             light_with_ground(texelFetch(light, pixel, 0), mattes.at[pixel.y * size.x + pixel.x], backdrop));
}
