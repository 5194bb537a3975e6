#pragma once

#include <vector>

#include "trace/denoise/plane.hpp"

namespace rushlight::trace {

/// Light is scaled to about 1, and is held to `brightest_filtered`. With these two, no quotient overflows.
inline constexpr float brightest_filtered = 1e6f, least_variance = 1e-16f;

/// What tells one surface from another.
struct SurfacePlanes {
  ColorPlanes normal;
  Plane log_albedo;
  Plane inverse_depth;     ///< It is linear across a flat surface, and 0 for background.
  Plane slope_x, slope_y;  ///< Of that, for each pixel.
};

struct NoisyLight {
  /// The first three are the light. Any more are filtered by the same weights.
  std::vector<Plane> channels;
  /// Of the light's mean, summed over its three channels.
  Plane variance;
};

struct AtrousOptions {
  int levels = 6;  ///< The last one's taps are 32 pixels apart.
  /// How firmly a change of surface stops the filter.
  float surface_stop = 1;
  /// A cleaner estimate of the light, which then tells its edges. Without one, only its plainest edges stop the filter.
  const ColorPlanes* pilot = nullptr;
  /// Puts back the detail that a level took away, where there is more of it than noise explains.
  bool restores_detail = false;
};

/// An edge-avoiding à-trous filter. Two pixels exchange light by one weight, so a bright sample is spread, not lost.
void atrous_filter(NoisyLight& light, const SurfacePlanes& surfaces, const AtrousOptions& options);

}  // namespace rushlight::trace
