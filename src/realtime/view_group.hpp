#pragma once

#include "realtime/radiance_cache/radiance_cache.hpp"
#include "realtime/shadows/shadows.hpp"

namespace rushlight::realtime {

/// The frames of several sequences at one moment, which have the same settings and go into one submission. They share
/// the scene's changes, the shadow maps and an update of the cache. Nothing that one writes is read by the next, so
/// they run side by side.
class ViewGroup {
 public:
  /// Their frames are added in this order.
  explicit ViewGroup(std::vector<Projection> cameras);

  /// Starts the next view. Those that last saw the scene together take one update.
  World update_world(gpu::FrameGraph& graph, WorldCopy& copy, const SceneData& scene, WorldCursor& cursor);
  /// The first view's cache serves all, and the others' are emptied.
  Shadows update_shadows(gpu::FrameGraph& graph, const World& world, const Job& job, Rasterizer rasterizer,
                         ShadowUses uses, ShadowCache& own, FrameStats& stats);
  /// After the last view.
  void finish(gpu::FrameGraph& graph) const;

  SharedUpdate cache;

 private:
  std::vector<Projection> cameras_;
  std::size_t started_ = 0;
  World world_;
  std::uint32_t last_moment_ = 0;  ///< That `world_` has the changes since.
  std::uint32_t moment_ = 0;
  ShadowCache* shadows_ = nullptr;
};

}  // namespace rushlight::realtime
