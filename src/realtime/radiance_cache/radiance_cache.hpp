#pragma once

#include "realtime/paths/paths.hpp"
#include "realtime/scene_changes.hpp"

namespace rushlight::realtime {

/// The light on a scene's surfaces, in and out of sight, for paths to end in. See records.h.
class RadianceCache {
 public:
  /// Empties it.
  void clear() { frame_ = 0; }

  /// Lights the cells anew. Paths that are followed with the result, up to admit_visitors(), decide which cells it has
  /// next.
  CacheView update(gpu::FrameGraph& graph, const Job& job, const PathScene& scene, const SceneChanges& changes);

 private:
  std::shared_ptr<gpu::Buffer> table_, cells_;
  std::uint32_t frame_ = 0;
};

void admit_visitors(gpu::FrameGraph& graph, const CacheView& cache);

/// One in which no path ends.
CacheView no_radiance_cache(gpu::FrameGraph& graph);

}  // namespace rushlight::realtime
