#version 460
// The two means of trace::Film::noise(), in a fixed order. Each workgroup sums a share of the pixels.
#include "gpu/pass.glsl"
#include "optics/color.h"

const uint THREADS = 256u;
layout(local_size_x = THREADS) in;

ARGUMENTS {
  VectorsIn light;
  FloatsIn errors;
  FloatsIn luminances;  // The sums of the first round.
  FloatsOut sums;
  uint pixels;
  uint is_second_round;
};

shared float parts[THREADS];

float sum_over_group(float value) {
  parts[gl_LocalInvocationID.x] = value;
  for (uint width = THREADS / 2u; width > 0u; width /= 2u) {
    barrier();
    if (gl_LocalInvocationID.x < width) parts[gl_LocalInvocationID.x] += parts[gl_LocalInvocationID.x + width];
  }
  barrier();
  value = parts[0];
  barrier();
  return value;
}

// There are as many workgroups as threads in one.
void main() {
  float dark = 0.1 * sum_over_group(is_second_round != 0u ? luminances.at[gl_LocalInvocationID.x] : 0.0);
  float sum = 0.0;
  for (uint pixel = gl_GlobalInvocationID.x; pixel < pixels; pixel += THREADS * THREADS) {
    float own = luminance(light.at[pixel].rgb);
    sum += (is_second_round == 0u ? own : dark > 0.0 ? square(errors.at[pixel] / (own + dark)) : 0.0) / float(pixels);
  }
  sum = sum_over_group(sum);
  if (gl_LocalInvocationID.x == 0u) sums.at[gl_WorkGroupID.x] = sum;
}
