#version 460
// Blurs of doubling width with falling shares, which add up to the long tail of glare in an eye or a lens.
#include "gpu/pass.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

IMAGE texture2DArray pyramid;
OUTPUT(rgba32f) writeonly image2DArray bloom;

const float SHARE_OF_NEXT = 0.75;

// A cubic B-spline from four bilinear taps (Sigg and Hadwiger 2005).
vec4 read_smoothly(vec2 uv, int level) {
  vec2 size = vec2(max(textureSize(pyramid, 0).xy >> level, 1));
  vec2 place = uv * size - 0.5;
  vec2 t = fract(place);
  vec2 s = 1.0 - t;
  vec2 second = 2.0 / 3.0 - t * t * (1.0 - 0.5 * t);
  vec2 low = s * s * s / 6.0 + second;
  vec2 first = (floor(place) - 0.5 + second / low) / size;
  vec2 last = (floor(place) + 1.5 + t * t * t / 6.0 / (1.0 - low)) / size;
  vec4 sum = vec4(0.0);
  [[unroll]] for (int i = 0; i < 4; ++i) {
    bvec2 far = bvec2(i & 1, i >> 1);
    vec2 weight = mix(low, 1.0 - low, far);
    sum += weight.x * weight.y *
           textureLod(sampler2DArray(pyramid, linear_clamp), vec3(mix(first, last, far), gl_GlobalInvocationID.z),
                      float(level));
  }
  return sum;
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(bloom).xy))) return;
  vec2 uv = (vec2(pixel) + 0.5) / vec2(imageSize(bloom).xy);
  vec4 sum = vec4(0.0);
  float total = 0.0;
  float share = 1.0;
  for (int level = min(1, textureQueryLevels(pyramid) - 1); level < textureQueryLevels(pyramid); ++level) {
    sum += share * read_smoothly(uv, level);
    total += share;
    share *= SHARE_OF_NEXT;
  }
  imageStore(bloom, ivec3(gl_GlobalInvocationID), sum / total);
}
