// Exposure: from an EV100, or metered from a histogram of the picture's luminance.
#ifndef RUSHLIGHT_OPTICS_EXPOSURE_H
#define RUSHLIGHT_OPTICS_EXPOSURE_H

#include "optics/color.h"

SHARED_BEGIN

SHARED_CONSTANT uint HISTOGRAM_BINS = 512u;
SHARED_CONSTANT float HISTOGRAM_BINS_PER_STOP = 8.0f;
SHARED_CONSTANT float HISTOGRAM_DARKEST_STOP = -30.0f;

// The meter averages the stops between these shares of the lit pixels. It leaves out the shadows, which should stay
// dark, and the lamps, which should burn.
SHARED_CONSTANT float METER_LOW_SHARE = 0.55f;
SHARED_CONSTANT float METER_HIGH_SHARE = 0.97f;
SHARED_CONSTANT float METER_TARGET = 0.26f;  // What that average becomes: half a stop over middle grey.

// Saturation-based sensitivity (ISO 12232): what to multiply cd/m² by so that 1 is white.
SHARED float exposure_from_ev100(float ev100) {
  return 1.0f / (1.2f * exp2(ev100));
}

// Bin 0 is black, and is not metered.
SHARED uint histogram_bin(vec3 light) {
  float stops = log2(max(luminance(light), 1e-20f)) - HISTOGRAM_DARKEST_STOP;
  return uint(clamp(stops * HISTOGRAM_BINS_PER_STOP + 0.5f, 0.0f, float(HISTOGRAM_BINS - 1u)));
}

// A bin's part of the meter's sums: (stops times weight, weight). `darker` and `total` count lit pixels.
SHARED vec2 meter_bin(uint bin, float count, float darker, float total) {
  float weight = max(min(darker + count, METER_HIGH_SHARE * total) - max(darker, METER_LOW_SHARE * total), 0.0f);
  return vec2(float(bin) / HISTOGRAM_BINS_PER_STOP + HISTOGRAM_DARKEST_STOP, 1.0f) * weight;
}

SHARED float exposure_from_meter(vec2 sums) {
  return sums.y > 0.0f ? METER_TARGET / exp2(sums.x / sums.y) : 1.0f;
}

SHARED_END
#endif
