#version 460
// A group meters the histogram of one view, and moves its exposure part of the way there, in stops.
#include "gpu/group_scan.glsl"
#include "optics/exposure.h"
#include "optics/night_vision.h"

layout(local_size_x = HISTOGRAM_BINS) in;

ARGUMENTS {
  WordsIn histogram;
  FloatsIn before;
  FloatsOut exposure;
  vec2 shares;  // Of the way to go, to a lower and to a higher exposure.
  float fallback;
  uint has_night_vision;
};

shared vec2 sums[HISTOGRAM_BINS];

void main() {
  uint view = gl_WorkGroupID.x, bin = gl_LocalInvocationID.x;
  uint count = bin == 0u ? 0u : histogram.at[view * HISTOGRAM_BINS + bin];
  Scan scan = scan_group(count);
  vec2 sum = subgroupAdd(meter_bin(bin, float(count), float(scan.before), float(scan.total)));
  if (subgroupElect()) sums[gl_SubgroupID] = sum;
  barrier();
  if (bin != 0u) return;
  for (uint other = 1u; other < gl_NumSubgroups; ++other) sum += sums[other];

  float wanted = exposure_from_meter(sum, METERED_WHITE, fallback);
  if (has_night_vision != 0u && sum.y > 0.0) wanted = adapted_exposure(wanted);
  float current = before.at[view];
  float share = wanted < current ? shares.x : shares.y;
  // A frame with nothing to meter says nothing of the light to come.
  if (share == 1.0) {
    exposure.at[view] = wanted;
  } else {
    exposure.at[view] = scan.total > 0u ? exp2(mix(log2(current), log2(wanted), share)) : current;
  }
}
