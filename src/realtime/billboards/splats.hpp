#pragma once

#include "realtime/billboards/records.h"
#include "realtime/fog/media.hpp"
#include "realtime/surfaces/surfaces.hpp"

namespace rushlight::realtime {

/// The billboards that are in sight, from the nearest. Shaders take it as `SortedSplats` (splats.glsl).
struct SortedSplats {
  gpu::BufferId count, order, boxes, line_bits;
  gpu::BufferId splats;  ///< By the billboards' own numbers.
  SplatLines lines;

  void declare(gpu::Pass& pass) const { pass.read(count, order, boxes, line_bits); }
};

/// `camera` has no jitter, and `tile_depths` is from find_edge_depths.comp.
SortedSplats add_splats(gpu::FrameGraph& graph, const World& world, const Projection& camera, const Media& fog,
                        const LightGrid& grid, gpu::ImageId tile_depths);

}  // namespace rushlight::realtime
