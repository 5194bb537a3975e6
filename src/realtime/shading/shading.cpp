#include "realtime/shading/shading.hpp"

#include <algorithm>

#include "shaders/realtime.hpp"

namespace rushlight::realtime {

double DirectLighting::nanoseconds(double lamps) const {
  constexpr double per_point = 0.2, per_shadow = 0.03;
  const double shadowed = static_cast<double>(shadows.lamps.bytes) / sizeof(LampShadow);
  return per_point + nanoseconds_per_lamp * lamps + per_shadow * std::min(lamps, shadowed);
}

void add_direct_light(gpu::FrameGraph& graph, const Surfaces& surfaces, const DirectLighting& direct, const Sky& sky) {
  if (direct.lights.slots == 0 && sun_count(direct.lights) == 0) return;
  graph.section("direct light");
  for (const Clusters& clusters : direct.batches) {
    graph.compute(shaders::direct_light)
        .pace(gpu::Pace::fills_in)
        .variant(0, direct.shadows.any, direct.lights.has_areas(), direct.fog.any, direct.fog.has_volumes)
        .read(direct.lights, clusters, surfaces, direct.shadows, direct.fog, sky)
        .write("light", surfaces.light)
        .constants(surfaces.view)
        .cost(direct.nanoseconds(clusters.density.at_point))
        .cover(surfaces.light);
  }
}

void add_ambient_light(gpu::FrameGraph& graph, const Surfaces& surfaces, const AmbientLighting& ambient) {
  graph.section("combine");
  graph.compute(shaders::combine)
      .read(surfaces, ambient)
      .write("light", surfaces.light)
      .constants(surfaces.view, ambient.sky.factors)
      .cover(surfaces.light);
}

void add_glowing_lamps(gpu::FrameGraph& graph, const Surfaces& surfaces, const Lights& lights) {
  if (!lights.has_areas()) return;
  graph.section("combine");
  graph.compute(shaders::glowing_lamps)
      .read(lights, lights.areas)
      .write("depths", surfaces.depths)
      .write("light", surfaces.light)
      .constants(surfaces.view, static_cast<std::uint32_t>(lights.areas.bytes / sizeof(std::uint32_t)))
      .cover(surfaces.light);
}

}  // namespace rushlight::realtime
