#version 460
// The finished picture, as view/develop.hpp makes it.
#include "gpu/pass.glsl"
#include "optics/night_vision.h"
#include "optics/tone.h"

layout(local_size_x = 16, local_size_y = 8) in;

ARGUMENTS {
  VectorsIn light;
  VectorsIn unlit;
  WordsOut picture;
  ivec2 size;
  float exposure;
  uint curve;
  uint has_unlit;
  uint has_night_vision;
};

void main() {
  uvec2 pixel = gl_GlobalInvocationID.xy;
  if (any(greaterThanEqual(pixel, uvec2(size)))) return;
  uint place = pixel.y * uint(size.x) + pixel.x;
  vec4 own = has_unlit != 0u ? unlit.at[place] : vec4(0.0);
  vec4 lit = light.at[place] - vec4(own.rgb, 0.0);
  if (has_night_vision != 0u) lit = with_night_vision(lit);
  picture.at[place] = packUnorm4x8(develop_pixel(lit, own, exposure, curve, pixel) / 255.0);
}
