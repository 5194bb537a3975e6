#pragma once

#include "trace/camera/moments.hpp"
#include "trace/film/denoise.hpp"
#include "trace/integrators/integrators.hpp"
#include "view/projection.hpp"

namespace rushlight::trace {

/// From the same points of each pixel as the first of its paths.
Guides draw_guides(const Lighting& lighting, Moments& moments, const TraceOptions& options);

}  // namespace rushlight::trace
