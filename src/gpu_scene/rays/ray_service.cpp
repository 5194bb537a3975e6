#include "gpu_scene/rays/ray_service.hpp"

#include "gpu_scene/rays/hardware/hardware_trees.hpp"

namespace rushlight::gpu_scene {
namespace {

// Enough to cross a forest. Eight such rays stay within lavapipe's limit on loops.
constexpr int most_ray_steps = 1 << 12;
// Each size of stack is a pipeline of its own, and hardly any scene needs more than the first.
constexpr int stack_sizes_apart = 32;

}  // namespace

void Trees::cover_stream(gpu::Pass& pass, gpu::BufferId, std::size_t most_rays) const {
  pass.cost(nanoseconds_per_ray).cover(most_rays);
}

Trees RayService::trees(gpu::FrameGraph& graph, WorldCopy& world, const SceneData& scene, dvec3 origin) {
  graph.section("changes");
  if (takes_ray_queries(graph.capabilities(), scene.settings)) return hardware_trees(graph, world, scene, origin);
  hardware_.reset();
  const std::vector<std::uint32_t> changed = meshes_.update(graph, world, scene, changes_.take(world, scene));
  for (TopLevel* top : {&opaque_, &translucent_})
    write_roots(world, top->update({graph, world, scene, meshes_, origin}, changed));
  write_roots(world, changed);

  // A ray's stack has at most an entry for each node on its way down.
  const int depth = std::max(opaque_.depth(), translucent_.depth()) + meshes_.depth();
  return {.nodes = meshes_.nodes.flush(graph),
          .triangles = meshes_.triangles.flush(graph),
          .roots = roots_.flush(graph),
          .tops = {.roots = {opaque_.roots(), translucent_.roots()},
                   .origins = {origin - opaque_.origin(), origin - translucent_.origin()},
                   .origin = far_point(origin),
                   .most_steps = most_ray_steps},
          .stack_size = static_cast<std::uint32_t>((depth / stack_sizes_apart + 1) * stack_sizes_apart),
          .features = meshes_.has_spheres(world) ? TREES_HAVE_SPHERES : 0};
}

Trees RayService::hardware_trees(gpu::FrameGraph& graph, WorldCopy& world, const SceneData& scene, dvec3 origin) {
  if (!hardware_) hardware_ = std::make_shared<HardwareTrees>(sphere_flag_);
  graph.hold(hardware_);
  return {.tops = {.origin = far_point(origin), .most_steps = most_ray_steps},
          .features = meshes_.has_spheres(world) ? TREES_HAVE_SPHERES : 0,
          .structures = hardware_->update(graph, world, scene, origin)};
}

void RayService::write_roots(const WorldCopy& world, std::span<const std::uint32_t> slots) {
  for (const std::uint32_t slot : slots) {
    const bool is_opaque = (world.instances.flags_of(slot) & OPAQUE) != 0;
    // Only a settled tree has leaves that are out of date.
    const bool is_settled = meshes_.is_entrance(slot) && !(is_opaque ? opaque_ : translucent_).is_recent(slot);
    const std::uint32_t top = (is_opaque ? 0 : 2) + (is_settled ? 0 : 1);
    roots_.set(slot, meshes_.root_of(slot) | top << TOP_TREE_SHIFT);
  }
}

}  // namespace rushlight::gpu_scene
