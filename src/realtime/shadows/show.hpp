#pragma once

#include "gpu_scene/lights/lights.hpp"
#include "realtime/outputs.hpp"
#include "realtime/shadows/shadows.hpp"
#include "realtime/surfaces/surfaces.hpp"

namespace rushlight::realtime {

/// Makes whichever pictures of the shadow maps the job wants.
void show_shadows(gpu::FrameGraph& graph, const Job& job, const Shadows& shadows, const Lights& lights,
                  const Surfaces& surfaces, Outputs& outputs);

}  // namespace rushlight::realtime
