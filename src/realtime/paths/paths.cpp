#include "realtime/paths/paths.hpp"

#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

// Up to so many lamps, trying each costs no more than the walks, and has less noise.
constexpr std::uint32_t most_listed_lamps = 32;
constexpr std::uint32_t walks_at_a_surface = 4;

}  // namespace

PathScene add_path_scene(gpu::FrameGraph& graph, const Job& job, WorldCopy& world, const Trees& trees,
                         const Lights& lights, LightTreeCopy& light_tree) {
  const std::uint32_t listed = lights.slots <= most_listed_lamps ? lights.slots : 0;
  Lights unlisted = lights;
  unlisted.slots -= listed;
  const bool needs_tree = unlisted.slots > 0 || (job.scene.emissive_objects > 0 && light_tree.prepare(job, world));
  const std::uint32_t walks = needs_tree ? walks_at_a_surface : 0;
  return {.world = world.latest(),
          .trees = trees,
          .lights = lights,
          .tree = needs_tree ? light_tree.update(graph, job, world, unlisted) : empty_light_tree(graph),
          .rules = {trees.tops, uvec4(ABSENT), listed, walks, 1, 0, job.settings.emission_scale},
          .nanoseconds_per_surface =
              2 * nanoseconds_per_ray + listed * nanoseconds_per_lamp + walks * nanoseconds_per_light_walk};
}

gpu::ImageId add_ray_depths(gpu::FrameGraph& graph, const World& world, const Trees& trees, const View& view) {
  const gpu::ImageId depths = graph.image(gpu::Format::r32f, {view.size.x, view.size.y});
  graph.compute(shaders::show_rays)
      .variant(world.texture_pools)
      .read(world, trees)
      .write("depths", depths)
      .constants(trees.tops, view)
      .cover(depths);
  return depths;
}

}  // namespace rushlight::realtime
