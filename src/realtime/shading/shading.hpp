#pragma once

#include "realtime/environment/sky.hpp"
#include "realtime/lights/clusters.hpp"

// Each of these adds to Surfaces::light.
namespace rushlight::realtime {

void add_direct_light(gpu::FrameGraph& graph, const Surfaces& surfaces, const Lights& lights,
                      std::span<const Clusters> batches);

/// It also fills the background.
void add_ambient_light(gpu::FrameGraph& graph, const Surfaces& surfaces, const Sky& sky);

}  // namespace rushlight::realtime
