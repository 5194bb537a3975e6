#pragma once

#include "realtime/batch/batch_outputs.hpp"
#include "realtime/frame.hpp"
#include "view/recent.hpp"

namespace rushlight::realtime {

/// One scene on the GPU, and its views.
struct SceneState {
  WorldState world;
  PerView<ViewState> views;
  std::unique_ptr<ViewState> unnumbered;  ///< For the stills of batches that belong to no sequence.
};

struct BatchContext {
  gpu::FrameGraph& graph;
  SkyFilter& sky_filter;
  SceneState& scene;
  const Batch& batch;
  BatchOutputs& outputs;
  std::size_t most_pixels;  ///< In one submission, if that has more than one view.
};

/// Adds all of its views, and submits all but the last of them.
void add_views(const BatchContext& context);

/// Casts the stills from `first` on that can be cast together, and returns how many those were.
std::size_t add_cast_stills(const BatchContext& context, std::size_t first);

inline std::size_t pixels_of(const Job& job) {
  return std::size_t{1} * job.projection.size.width * job.projection.size.height;
}

}  // namespace rushlight::realtime
