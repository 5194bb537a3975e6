#version 460
// Blurs of doubling width with falling shares, which add up to the long tail of glare in an eye or a lens.
#include "realtime/blur/light_pyramid.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

IMAGE texture2D pyramid;
OUTPUT(rgba32f) writeonly image2D bloom;

const float SHARE_OF_NEXT = 0.75;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(bloom)))) return;
  vec2 uv = (vec2(pixel) + 0.5) / vec2(imageSize(bloom));
  vec4 sum = vec4(0.0);
  float total = 0.0;
  float share = 1.0;
  for (int level = min(1, textureQueryLevels(pyramid) - 1); level < textureQueryLevels(pyramid); ++level) {
    sum += share * read_smoothly(pyramid, uv, level);
    total += share;
    share *= SHARE_OF_NEXT;
  }
  imageStore(bloom, pixel, sum / total);
}
