#version 460
#include "gpu/pass.glsl"
#include "optics/tone.h"

layout(local_size_x = 16, local_size_y = 8) in;

VARIANT(0) uint curve = TONE_NEUTRAL;

ARGUMENTS {
  FloatsIn exposure;
  float compensation;
};

IMAGE(0) uniform texture2D light;
OUTPUT(1, rgba8) uniform writeonly image2D picture;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(picture)))) return;
  vec4 developed = develop_pixel(texelFetch(light, pixel, 0), exposure.at[0] * compensation, curve, uvec2(pixel));
  imageStore(picture, pixel, developed / 255.0);
}
