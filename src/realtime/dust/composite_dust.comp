#version 460
#include "gpu/pass.glsl"
#include "realtime/dust/motes.h"

layout(local_size_x = 32, local_size_y = 4) in;

ARGUMENTS {
  WordsIn motes;
  FloatsIn exposure;
};

IMAGE texture2D light;
OUTPUT(rgba32f) writeonly image2D dusty;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(dusty)))) return;
  int place = 3 * (pixel.y * imageSize(dusty).x + pixel.x);
  vec3 dust = vec3(motes.at[place], motes.at[place + 1], motes.at[place + 2]) / (DUST_STEPS * exposure.at[0]);
  vec4 behind = textureSize(light, 0) == imageSize(dusty) ? texelFetch(light, pixel, 0) : vec4(0.0, 0.0, 0.0, 1.0);
  imageStore(dusty, pixel, behind + vec4(dust, 0.0));
}
