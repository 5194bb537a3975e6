#version 460
// Counts the pixels in each bin of luminance. A group takes a square of 64 pixels.
#include "gpu/pass.glsl"
#include "optics/exposure.h"

layout(local_size_x = 16, local_size_y = 16) in;

ARGUMENTS {
  WordsOut histogram;
};

IMAGE(0) uniform texture2D light;

shared uint counts[HISTOGRAM_BINS];

void main() {
  const uint threads = 256u;
  for (uint bin = gl_LocalInvocationIndex; bin < HISTOGRAM_BINS; bin += threads) counts[bin] = 0u;
  barrier();
  [[unroll]] for (int i = 0; i < 16; ++i) {
    ivec2 pixel = ivec2(gl_WorkGroupID.xy * 64u + gl_LocalInvocationID.xy) + 16 * ivec2(i % 4, i / 4);
    if (all(lessThan(pixel, textureSize(light, 0))))
      atomicAdd(counts[histogram_bin(texelFetch(light, pixel, 0).rgb)], 1u);
  }
  barrier();
  for (uint bin = gl_LocalInvocationIndex; bin < HISTOGRAM_BINS; bin += threads) {
    if (counts[bin] > 0u) atomicAdd(histogram.at[bin], counts[bin]);
  }
}
