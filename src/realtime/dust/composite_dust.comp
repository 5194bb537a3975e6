#version 460
#include "gpu/pass.glsl"
#include "realtime/dust/motes.h"

layout(local_size_x = 32, local_size_y = 4) in;

ARGUMENTS {
  WordsIn motes;
  FloatsIn exposure;
  ivec2 motes_size;
  uint has_light;
};

IMAGE texture2D light;
OUTPUT(rgba32f) writeonly image2D dusty;

vec3 motes_at(ivec2 pixel) {
  pixel = clamp(pixel, ivec2(0), motes_size - 1);
  int place = 3 * (pixel.y * motes_size.x + pixel.x);
  return vec3(motes.at[place], motes.at[place + 1], motes.at[place + 2]);
}

vec3 enlarged_motes_at(ivec2 pixel) {
  vec2 place = (vec2(pixel) + 0.5) * vec2(motes_size) / vec2(imageSize(dusty)) - 0.5, share = fract(place);
  ivec2 corner = ivec2(floor(place));
  return mix(mix(motes_at(corner), motes_at(corner + ivec2(1, 0)), share.x),
             mix(motes_at(corner + ivec2(0, 1)), motes_at(corner + 1), share.x), share.y);
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(dusty)))) return;
  vec3 dust =
      (motes_size == imageSize(dusty) ? motes_at(pixel) : enlarged_motes_at(pixel)) / (DUST_STEPS * exposure.at[0]);
  vec4 behind = has_light != 0u ? texelFetch(light, pixel, 0) : vec4(0.0, 0.0, 0.0, 1.0);
  imageStore(dusty, pixel, behind + vec4(dust, 0.0));
}
