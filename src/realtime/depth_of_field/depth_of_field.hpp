#pragma once

#include "gpu/frame_graph.hpp"
#include "view/projection.hpp"

namespace rushlight::realtime {

/// Blurs a pinhole's light as the camera's aperture would, by the depths of its opaque surfaces. With `by_distance`,
/// what is sharp lies on a sphere round the eye, and not in a plane.
gpu::ImageId add_depth_of_field(gpu::FrameGraph& graph, const Projection& camera, bool by_distance, gpu::ImageId depths,
                                gpu::ImageId light);

}  // namespace rushlight::realtime
