#pragma once

#include "realtime/antialiasing/antialiasing.hpp"

// From frames that were drawn small to the picture's size.
namespace rushlight::realtime {

/// In the view's history.
struct HistoryNames {
  const char* light;
  const char* weights;
};

struct Upscaling {
  Size size;    ///< The picture's.
  vec2 jitter;  ///< This frame's, in the pixels that were drawn.
};

/// As add_accumulation(), with each sample in the pixels where it fell. A drawn pixel has `samples` in all.
gpu::ImageId add_upscaled_accumulation(gpu::FrameGraph& graph, const HistoryNames& names, const Upscaling& upscaling,
                                       gpu::ImageId light, std::uint32_t round, std::uint32_t samples);

/// As add_taa(), with a history at the picture's size (temporal upsampling; Yang et al. 2020).
gpu::ImageId add_temporal_upscaling(gpu::FrameGraph& graph, const HistoryNames& names, const Upscaling& upscaling,
                                    const TemporalInputs& inputs);

/// One frame alone, bilinearly. An image that has the size already is returned as it is.
gpu::ImageId add_enlarged(gpu::FrameGraph& graph, gpu::ImageId image, Size size);
/// The same with no filter, for depths and motions.
gpu::ImageId add_enlarged_nearest(gpu::FrameGraph& graph, gpu::ImageId image, Size size);

}  // namespace rushlight::realtime
