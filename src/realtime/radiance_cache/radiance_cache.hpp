#pragma once

#include "realtime/paths/paths.hpp"
#include "realtime/scene_changes.hpp"

namespace rushlight::realtime {

/// For pictures that have so many pixels in all.
CellPaths cell_paths_for(std::size_t pixels, Quality quality);
CacheGrid cache_grid_for(const Job& job);

/// An update of the cache whose paths have been listed and not yet followed.
struct CacheUpdate {
  CacheView cache;
  gpu::BufferId live, samples;
  CellPaths paths;
  std::uint32_t first_end;  ///< The place of its paths' ends in the list.
  float remembered_paths;
  bool may_have_changed;
};

/// The light on a scene's surfaces, in and out of sight, for paths to end in. See records.h.
class RadianceCache {
 public:
  /// Empties it.
  void clear() { frame_ = 0; }
  /// By any view, since it was empty.
  std::uint32_t updates() const { return frame_; }

  /// Gives the cells this frame's direct light, and starts their paths in the last CellPaths::most places of `list`.
  /// If that has `changes`, cells find theirs.
  CacheUpdate start_update(gpu::FrameGraph& graph, const CacheGrid& grid, const CellPaths& paths,
                           const PathScene& scene, const SceneChanges& changes, const PathList& list);
  /// As its last update left it, for more paths to end in.
  CacheView view(gpu::FrameGraph& graph, CacheGrid grid) const;

 private:
  std::shared_ptr<gpu::Buffer> table_, cells_, replays_;
  std::uint32_t slots_ = 0;
  std::uint32_t frame_ = 0;
};

/// The one update of a cache for several views of a frame. It is finished after them all, so that they run side by
/// side.
struct SharedUpdate {
  std::size_t pixels = 0;  ///< Of all the views.
  std::optional<CacheUpdate> update;
  PathList list{};
  std::vector<CacheView> visited;
};

/// Call it once the list's paths have been followed.
void finish_update(gpu::FrameGraph& graph, const CacheUpdate& update, const PathList& list);

/// The paths that were followed with `cache` decide which cells it has next.
void admit_visitors(gpu::FrameGraph& graph, const CacheView& cache);

/// One in which no path ends.
CacheView no_radiance_cache(gpu::FrameGraph& graph);

}  // namespace rushlight::realtime
