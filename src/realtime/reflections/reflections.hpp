#pragma once

#include "realtime/paths/paths.hpp"
#include "realtime/shading/shading.hpp"

namespace rushlight::realtime {

/// Puts what the picture shows in place of the sky in the reflections of Surfaces::light. If the job wants it, returns
/// what was found, premultiplied by the share of the lobe that found it. With a `scene`, rays go on through that where
/// the picture has no answer.
gpu::ImageId add_reflections(gpu::FrameGraph& graph, const Surfaces& surfaces, const AmbientLighting& ambient,
                             gpu::ImageId light_pyramid, const PathScene* scene, const Job& job);

}  // namespace rushlight::realtime
