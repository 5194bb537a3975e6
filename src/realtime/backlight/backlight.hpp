#pragma once

#include "realtime/paths/paths.hpp"
#include "realtime/surfaces/surfaces.hpp"

namespace rushlight::realtime {

/// Adds the direct light that opaque surfaces transmit diffusely.
void add_backlight(gpu::FrameGraph& graph, const Surfaces& surfaces, const PathScene& scene, bool has_shadows);

}  // namespace rushlight::realtime
