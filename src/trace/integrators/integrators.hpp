#pragma once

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

// Each gives the light along a camera ray, in cd/m² with premultiplied alpha.
void trace_paths(const Lighting& lighting, const TraceOptions& options, std::span<const CameraSample> samples,
                 std::span<vec4> light);
vec4 trace_whitted(const Lighting& lighting, const TraceOptions& options, const CameraSample& sample);

}  // namespace rushlight::trace
