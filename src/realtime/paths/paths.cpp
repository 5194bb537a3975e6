#include "realtime/paths/paths.hpp"

#include "shaders/realtime.hpp"

namespace rushlight::realtime {

PathScene add_path_scene(gpu::FrameGraph& graph, const World& world, const Trees& trees, const Lights& lights,
                         std::span<const Clusters> batches, float emission_scale) {
  graph.section("indirect");
  const std::uint32_t words = (lights.slots + 127) / 128 * 4;
  const gpu::BufferId grid = graph.buffer(sizeof(std::uint32_t) * 3 * GRID_SLABS * words);
  graph.compute(shaders::fill_light_grid)
      .read(lights.bounds)
      .write(grid)
      .constants(lights.slots)
      .groups({static_cast<int>(words), 1});
  // Two rays, and the choice of a light.
  double nanoseconds = 2 * nanoseconds_per_ray;
  for (const Clusters& batch : batches) nanoseconds += nanoseconds_per_lamp * batch.density.at_point;
  return {world, trees, lights, grid, {trees.tops, uvec4(ABSENT), words, 1, 0, emission_scale}, nanoseconds};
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
