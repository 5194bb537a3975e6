#pragma once

#include "realtime/ray_cast/scouted_cache.hpp"

// See records.h.
namespace rushlight::realtime {

/// Whether rays can draw all that this still would show if it were rasterised. If not, it is left to add_rounds().
bool suits_ray_casting(const Job& job);
bool suits_ray_casting(const World& world, const Lights& lights);

/// What the views are cast in, in this frame's graph. All have the job's size and settings.
struct CastScene {
  const Job& job;
  PathScene paths;
  ScoutedCache* cache;  ///< Null with no bounce light.
};

/// The images have a layer for each camera. `unlit` may be none.
struct CastLight {
  gpu::ImageId light, unlit;
  gpu::BufferId histograms;
};

CastLight add_cast_light(gpu::FrameGraph& graph, const CastScene& scene, std::span<const Projection> cameras);

/// About the most that add_cast_light() and the passes after it take for a pixel.
inline constexpr std::size_t cast_bytes_per_pixel = 800;

}  // namespace rushlight::realtime
