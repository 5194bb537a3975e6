#pragma once

#include "gpu_scene/lights/lights.hpp"
#include "realtime/visibility/visibility.hpp"

namespace rushlight::realtime {

bool is_label(std::string_view buffer);

/// With more sphere and rectangle lights than this, it is slow to try each at every pixel.
inline constexpr std::size_t few_area_lights = 64;

struct LabelledViews {
  /// They have one size, and either all of them or none is linear.
  std::span<const Projection> cameras;
  std::span<const Projection> before;  ///< In their last frames.
  const World& world;
  const Lights& lights;
  TreesAt trees_at;
};

/// Takes the first `channels` of a buffer, which has a layer for each camera.
using KeepLabel = std::function<void(const char* name, gpu::ImageId image, int channels)>;

/// Makes the labels that the job wants. They are unjittered, and of translucent surfaces too, so they have a
/// visibility buffer of their own. Several linear cameras need the compute rasteriser.
void add_labels(gpu::FrameGraph& graph, const Job& job, const LabelledViews& views, const KeepLabel& keep);

/// The `depth.opaque` buffer, from the visibility of a frame that was drawn with some jitter.
gpu::ImageId add_opaque_depths(gpu::FrameGraph& graph, const World& world, const Visibility& visibility,
                               const View& drawn, vec2 jitter, Size size);

}  // namespace rushlight::realtime
