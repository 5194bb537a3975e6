#pragma once

#include "trace/guiding/path_guide.hpp"
#include "trace/integrators/direct_light.hpp"
#include "trace/options.hpp"

namespace rushlight::trace {

/// A ray from the camera, and what it hits first.
struct CameraSample {
  Ray ray;
  Hit hit;
  uvec2 pixel;
  std::uint32_t seed;   ///< The pixel's own.
  std::uint32_t index;  ///< Among the pixel's samples.
};

/// A guide, which may be empty, and the eye that its positions count from.
struct PlacedGuide {
  const PathGuide& guide;
  dvec3 eye;
};

/// Fills in GUIDE_PATH_RECORDS records for each path, which must be zero.
void record_paths(const Lighting& lighting, const TraceOptions& options, const PlacedGuide& guide,
                  std::span<const CameraSample> samples, std::span<GuideRecord> records);

// Each gives the light along a camera ray, in cd/m² with premultiplied alpha.
void trace_paths(const Lighting& lighting, const TraceOptions& options, const PlacedGuide& guide,
                 std::span<const CameraSample> samples, std::span<vec4> light);
vec4 trace_whitted(const Lighting& lighting, const TraceOptions& options, const CameraSample& sample);

}  // namespace rushlight::trace
