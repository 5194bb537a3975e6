#include "realtime/backdrop/backdrop.hpp"

#include "shaders/realtime.hpp"

namespace rushlight::realtime {

std::optional<DeviceMattes> add_backdrop(gpu::FrameGraph& graph, const Job& job, const World& world, const Sky& sky,
                                         std::function<Trees()> trees) {
  const auto start_pass = [&](const Trees& built) -> gpu::Pass& {
    return graph.compute(shaders::find_backdrop)
        .variant(world.texture_pools)
        .read(world, built, sky)
        .constants(built.tops, static_cast<float>(job.projection.near_plane), job.projection.unseen_layers);
  };
  return add_mattes(graph, job, {world, job.projection.origin, std::move(trees), start_pass});
}

gpu::ImageId add_ground(gpu::FrameGraph& graph, gpu::ImageId light, const DeviceMattes& mattes) {
  graph.section("backdrop");
  const gpu::ImageId grounded = graph.image(gpu::Format::rgba32f, light.size);
  graph.compute(shaders::add_ground)
      .read(mattes.pixels)
      .read("light", light)
      .write("grounded", grounded)
      .constants(mattes.backdrop)
      .cover(grounded);
  return grounded;
}

}  // namespace rushlight::realtime
