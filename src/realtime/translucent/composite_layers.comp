#version 460
// Refraction reads other pixels' opaque light, so the shaded layers replace it only once all are done.
#include "realtime/translucent/layers.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

ARGUMENTS {
  Layers layers;
};

IMAGE texture2D shaded;
OUTPUT(rgba32f) writeonly image2D light;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(light))) || first_layer(layers, pixel) == ABSENT) return;
  imageStore(light, pixel, texelFetch(shaded, pixel, 0));
}
