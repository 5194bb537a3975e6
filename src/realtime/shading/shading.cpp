#include "realtime/shading/shading.hpp"

#include "shaders/realtime.hpp"

namespace rushlight::realtime {

void add_direct_light(gpu::FrameGraph& graph, const Surfaces& surfaces, const Direct& direct, const Sky& sky) {
  graph.section("direct light");
  for (const Clusters& clusters : direct.batches) {
    graph.compute(shaders::direct_light)
        .variant(0, direct.shadows.any, direct.lights.has_areas(), direct.fog.any, direct.fog.has_volumes)
        .read(direct.lights, clusters, surfaces, direct.shadows, direct.fog, sky)
        .write(surfaces.light)
        .constants(surfaces.view)
        .cover(surfaces.light);
  }
}

void add_ambient_light(gpu::FrameGraph& graph, const Surfaces& surfaces, const Ambient& ambient) {
  graph.section("combine");
  graph.compute(shaders::combine)
      .read(surfaces, ambient)
      .write(surfaces.light)
      .constants(surfaces.view, ambient.sky.factors)
      .cover(surfaces.light);
}

void add_glowing_lamps(gpu::FrameGraph& graph, const Surfaces& surfaces, const Lights& lights) {
  if (!lights.has_areas()) return;
  graph.section("combine");
  graph.compute(shaders::glowing_lamps)
      .read(lights, lights.areas)
      .write(surfaces.depths, surfaces.light)
      .constants(surfaces.view, static_cast<std::uint32_t>(lights.areas.bytes / sizeof(std::uint32_t)))
      .cover(surfaces.light);
}

}  // namespace rushlight::realtime
