#version 460
// Adds up the meter's readings, by their luminance. A thread takes one pixel of a square.
#define MORE_BUFFERS WordsOut histogram
#include "realtime/exposure/subject.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

IMAGE texture2D light;

shared uint counts[HISTOGRAM_BINS];

void main() {
  const uint threads = 64u;
  for (uint bin = gl_LocalInvocationIndex; bin < HISTOGRAM_BINS; bin += threads) counts[bin] = 0u;
  barrier();
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy) * meter_stride(view.size);
  if (all(lessThan(pixel, view.size))) {
    vec3 seen = texelFetch(light, pixel, 0).rgb;
    uvec2 reading = meter_reading(seen, subject_at(pixel, seen), sky.is_metered != 0u);
    atomicAdd(counts[reading.x], reading.y);
  }
  barrier();
  for (uint bin = gl_LocalInvocationIndex; bin < HISTOGRAM_BINS; bin += threads) {
    if (counts[bin] > 0u) atomicAdd(histogram.at[bin], counts[bin]);
  }
}
