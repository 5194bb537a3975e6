#include "gpu_scene/lights/light_tree.hpp"

#include "shaders/gpu_scene.hpp"

namespace rushlight::gpu_scene {
namespace {

constexpr std::size_t most_views_remembered = 1024;

}  // namespace

LightTree empty_light_tree(gpu::FrameGraph& graph) {
  const gpu::BufferId zeros = graph.buffer(EMITTER_NODE_BYTES);
  graph.fill(zeros);
  return {zeros, zeros, zeros};
}

bool LightTreeCopy::prepare(const Job& job, WorldCopy& world) {
  if (const std::uint32_t last = std::exchange(prepared_for_, world.latest().frame); last != prepared_for_) {
    const bool has_changed = objects_.note_changes(job.scene, world) || lamps_.has_missed_changes(job.scene);
    if (has_changed && last != 0) is_as_built_ = false;
    if (!job.elapsed_seconds && !std::exchange(is_as_built_, true)) {
      shape_ = {};
      lamps_ = {};
      objects_.start_afresh();
    }
    lamps_.update(job.scene, shape_);
    objects_.update(job.scene, world, shape_);
    graft_height_ = std::max(graft_height_, shape_.commit(frame_ + 1));
  }
  return objects_.count() > 0 && job.settings.emission_scale > 0;
}

LightTree LightTreeCopy::update(gpu::FrameGraph& graph, const Job& job, WorldCopy& world, const Lights& lights) {
  graph.section("light tree");
  const bool has_triangles = prepare(job, world);
  const std::pair fitting(prepared_for_, job.shot.view);
  if (std::exchange(fitted_for_, fitting) == fitting) {
    if (lights.placed.index == fitted_lights_.placed.index && lights.slots == fitted_lights_.slots) return latest_;
    return fit(graph, job, world.latest(), lights, graph.buffer(sizeof(vec4)), graph.buffer(sizeof(vec4)), {});
  }
  fitted_lights_ = lights;
  ++frame_;
  if (last_frames_.size() > most_views_remembered) last_frames_.clear();
  const std::uint32_t last_frame = std::exchange(last_frames_[job.shot.view], frame_);

  leaves_ = shape_.leaves.flush(graph);
  pairs_ = shape_.pairs.flush(graph);
  const std::size_t nodes = shape_.node_count();
  latest_ = {.corners = graph.buffer((objects_.count() > 0 ? nodes : 1) * EMITTER_CORNER_BYTES),
             .members = objects_.members.flush(graph),
             .leaves = lamps_.count() + objects_.count(),
             .has_triangles = has_triangles};
  return latest_ = fit(graph, job, world.latest(), lights, latest_.corners,
                       history_.fit(graph, nodes * EMITTER_HISTORY_BYTES),
                       {1, frame_, job.elapsed_seconds ? last_frame : frame_, std::exchange(graft_height_, 0)});
}

LightTree LightTreeCopy::fit(gpu::FrameGraph& graph, const Job& job, const World& world, const Lights& lights,
                             gpu::BufferId corners, gpu::BufferId history, const Tracking& tracking) {
  const std::uint32_t nodes = shape_.node_count();
  LightTree tree = latest_;
  tree.nodes = graph.buffer(std::size_t{nodes} * EMITTER_NODE_BYTES);
  const gpu::BufferId arrivals = graph.buffer((nodes / 2 + 1) * sizeof(std::uint32_t));
  graph.fill(arrivals);
  graph.compute(shaders::refit_light_tree)
      .variant(world.texture_pools, !graph.capabilities().software)
      .read(world, lights, leaves_, pairs_)
      .write(tree.nodes, arrivals, corners, history)
      .constants(far_point(job.projection.origin), job.settings.emission_scale, nodes, lights.slots,
                 static_cast<std::uint32_t>(shape_.is_empty()), tracking)
      .cover(nodes);
  return tree;
}

}  // namespace rushlight::gpu_scene
