#include "realtime/view_group.hpp"

namespace rushlight::realtime {

ViewGroup::ViewGroup(std::vector<Projection> cameras) : cameras_(std::move(cameras)) {
  for (const Projection& camera : cameras_) cache.pixels += std::size_t{1} * camera.size.width * camera.size.height;
}

World ViewGroup::update_world(gpu::FrameGraph& graph, WorldCopy& copy, const SceneData& scene, WorldCursor& cursor) {
  if (cursor.moment == 0 || cursor.moment != last_moment_) {
    last_moment_ = cursor.moment;
    world_ = copy.update(graph, scene, cursor, false);
  } else {
    cursor.changes->clear();
  }
  if (started_++ == 0) moment_ = cursor.moment;
  cursor.moment = moment_;
  return world_;
}

Shadows ViewGroup::update_shadows(gpu::FrameGraph& graph, const World& world, const Job& job, Rasterizer rasterizer,
                                  ShadowUses uses, ShadowCache& own, FrameStats& stats) {
  if (shadows_) {
    own.clear();
  } else {
    shadows_ = &own;
    own.update(graph, world, job, cameras_, rasterizer, uses, false, stats);
  }
  return shadows_->publish(graph, job, started_ - 1);
}

void ViewGroup::finish(gpu::FrameGraph& graph) const {
  if (cache.update) finish_update(graph, *cache.update, cache.list);
  for (const CacheView& visited : cache.visited) admit_visitors(graph, visited);
}

}  // namespace rushlight::realtime
