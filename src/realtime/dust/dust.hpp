#pragma once

#include "realtime/shading/shading.hpp"

namespace rushlight::realtime {

/// The light of the dust motes alone, as whole numbers for each pixel (motes.h). `seconds` is the time of the air.
gpu::BufferId add_motes(gpu::FrameGraph& graph, const Job& job, const Surfaces& surfaces, const DirectLighting& direct,
                        gpu::BufferId exposure, double seconds);

/// Returns the motes over `light`, or over black if that is none. They were drawn at `size`, and are enlarged to fit.
gpu::ImageId add_dust(gpu::FrameGraph& graph, gpu::BufferId motes, gpu::BufferId exposure, gpu::ImageId light,
                      Size size);

}  // namespace rushlight::realtime
