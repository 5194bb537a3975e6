#pragma once

#include "realtime/radiance_cache/radiance_cache.hpp"
#include "realtime/ray_cast/cast_view.hpp"

namespace rushlight::realtime {

/// A radiance cache for many cameras. Scouts, which are paths through their random pixels, keep cells alive wherever
/// any of them will need one.
class ScoutedCache {
 public:
  /// It starts empty. The cameras have the job's size, and lie within `radius` of its camera.
  ScoutedCache(RadianceCache& cache, const SceneChanges& changes, const Job& job, std::span<const Projection> cameras,
               double radius);

  /// Lights it through all its bounces.
  void warm_up(gpu::FrameGraph& graph, const PathScene& scene);

  /// The room that an update takes at the end of a list of paths.
  std::size_t list_room() const { return scouts_ + paths_.most; }
  /// Follows a list's paths, together with those of an update.
  void follow_and_update(gpu::FrameGraph& graph, const PathScene& scene, const PathList& list,
                         std::uint32_t most_turns);
  /// For paths that are of LAST_GENERATION, and so teach it nothing.
  CacheView view(gpu::FrameGraph& graph) const { return cache_.view(graph, grid_); }

 private:
  RadianceCache& cache_;
  const SceneChanges& changes_;
  std::vector<CastView> views_;
  ivec2 size_;
  CellPaths paths_;
  std::uint32_t scouts_;
  CacheGrid grid_{};
};

}  // namespace rushlight::realtime
