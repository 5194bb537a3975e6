#pragma once

#include "core/settings.hpp"
#include "gpu_scene/world.hpp"
#include "realtime/raster/raster_view.h"
#include "realtime/view.h"

namespace rushlight::realtime {

/// The meshlets that some views may see.
struct Draws {
  Rasterizer rasterizer;  ///< The one that they are listed for; never automatic.
  gpu::BufferId views;
  /// For the hardware rasteriser, what needs an alpha mask or an exception to back-face culling is listed apart.
  gpu::BufferId plain, special;
  bool sees_backs;
  std::size_t pixels;  ///< In all of the views.
  std::size_t most_meshlets;
};

/// What occlusion culling needs, for a single view.
struct Occlusion {
  std::uint32_t phase = PHASE_ONLY;
  View camera{};
  std::uint32_t frame = 0;
  gpu::BufferId instances_seen, meshlets_seen;  ///< The last frame in which each was.
  gpu::BufferId pyramid;                        ///< For the late phase.
};

/// The most views to cull at once, so that the lists, which have room for the worst case, stay small.
std::size_t max_views(const World& world, std::uint32_t draws);

/// The views all see back faces, or none does.
Draws add_culling(gpu::FrameGraph& graph, const World& world, Rasterizer rasterizer, std::span<const RasterView> views,
                  const Occlusion& occlusion = {});

}  // namespace rushlight::realtime
