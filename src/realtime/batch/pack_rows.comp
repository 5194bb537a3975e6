#version 460
// Writes the first channels of an image's layers as rows with no padding. Drivers copy one layer at a time.
#include "gpu/pass.glsl"

layout(local_size_x = 32, local_size_y = 4) in;

// As PixelType.
const uint BYTES = 0u, WORDS = 1u;

ARGUMENTS {
  WordsOut rows;
  ivec2 size;
  uint type;
  int channels;
};

IMAGE texture2DArray floats;
IMAGE utexture2DArray words;

void main() {
  ivec3 texel = ivec3(gl_GlobalInvocationID);
  if (any(greaterThanEqual(texel.xy, size))) return;
  int place = (texel.z * size.y + texel.y) * size.x + texel.x;
  if (type == BYTES) {
    rows.at[place] = packUnorm4x8(texelFetch(floats, texel, 0));
    return;
  }
  uvec4 value = type == WORDS ? texelFetch(words, texel, 0) : floatBitsToUint(texelFetch(floats, texel, 0));
  [[unroll]] for (int channel = 0; channel < 4; ++channel) {
    if (channel < channels) rows.at[place * channels + channel] = value[channel];
  }
}
