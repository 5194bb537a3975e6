#include "realtime/shading/shading.hpp"

#include "shaders/realtime.hpp"

namespace rushlight::realtime {

void add_direct_light(gpu::FrameGraph& graph, const Surfaces& surfaces, const Lights& lights,
                      std::span<const Clusters> batches) {
  graph.section("direct light");
  for (const Clusters& clusters : batches) {
    graph.compute(shaders::direct_light)
        .read(lights, clusters, surfaces)
        .write(surfaces.light)
        .constants(surfaces.view)
        .cover(surfaces.light);
  }
}

void add_ambient_light(gpu::FrameGraph& graph, const Surfaces& surfaces, const Sky& sky) {
  graph.section("combine");
  graph.compute(shaders::combine)
      .read(surfaces, sky)
      .write(surfaces.light)
      .constants(surfaces.view, sky.factors)
      .cover(surfaces.light);
}

}  // namespace rushlight::realtime
