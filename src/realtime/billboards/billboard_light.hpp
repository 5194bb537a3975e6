#pragma once

#include "realtime/billboards/splats.hpp"
#include "realtime/paths/paths.hpp"

namespace rushlight::realtime {

/// Its slices reach to the farthest billboard that is lit.
LightGrid light_grid_for(const Projection& camera, const BillboardSets& billboards, Quality quality);

/// The mean luminance from all round, in the air where a view's billboards are. It belongs to places and not to
/// billboards, so it lasts from frame to frame however those come and go.
class BillboardLight {
 public:
  struct Inputs {
    const Job& job;
    const Surfaces& surfaces;
    const SortedSplats& splats;
    const LightGrid& grid;
    const PathScene& scene;
    const Bounces* bounces;  ///< Null with `indirect=off`.
    std::uint32_t round, rounds;
  };

  /// Returns an image with a layer for each slice.
  gpu::ImageId add(gpu::FrameGraph& graph, const Inputs& inputs);

 private:
  LightGrid last_grid_{};
  std::uint32_t sequence_ = 0;
};

}  // namespace rushlight::realtime
