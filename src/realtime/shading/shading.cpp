#include "realtime/shading/shading.hpp"

#include <algorithm>

#include "realtime/clusters/seen_lamps.hpp"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {

double DirectLighting::nanoseconds(double lamps) const {
  constexpr double per_point = 0.2, per_shadow = 0.03;
  const double shadowed = static_cast<double>(shadows.lamps.bytes) / sizeof(LampShadow);
  return per_point + nanoseconds_per_lamp * lamps + per_shadow * std::min(lamps, shadowed);
}

void add_direct_light(gpu::FrameGraph& graph, const Surfaces& surfaces, const DirectLighting& direct,
                      gpu::BufferId sun_rays, const Sky& sky) {
  if (direct.lights.slots == 0 && sun_count(direct.lights) == 0) return;
  graph.section("direct light");
  const Shadows& shadows = direct.shadows;
  const bool uses_cascades = shadows.cascades.bytes > 0 && shadows.sun_rays_start != 0;
  for (const Clusters& clusters : direct.batches) {
    graph.compute(shaders::direct_light)
        .pace(gpu::Pace::fills_in)
        .variant(0, shadows.lamps.bytes > 0 || uses_cascades, direct.lights.has_areas(), direct.fog.any,
                 direct.fog.has_volumes, uses_cascades)
        .read(direct.lights, clusters, surfaces, shadows, direct.fog, sky, sun_rays ? sun_rays : graph.buffer(0))
        .write("light", surfaces.light)
        .constants(surfaces.view, sun_rays ? shadows.casting_suns : 0)
        .cost(direct.nanoseconds(clusters.density.at_point))
        .cover(surfaces.light);
  }
}

void add_ambient_light(gpu::FrameGraph& graph, const Surfaces& surfaces, const AmbientLighting& ambient) {
  graph.section("combine");
  graph.compute(shaders::combine)
      .variant(ambient.has_gathered_gloss)
      .read(surfaces, ambient)
      .write("light", surfaces.light)
      .constants(surfaces.view, ambient.sky.factors)
      .cover(surfaces.light);
}

void add_glowing_lamps(gpu::FrameGraph& graph, const Surfaces& surfaces, const Lights& lights) {
  if (!lights.has_areas()) return;
  graph.section("combine");
  const SeenLamps seen = add_seen_lamps(graph, lights, surfaces.view);
  graph.compute(shaders::glowing_lamps)
      .read(lights, seen)
      .write("depths", surfaces.depths)
      .write("light", surfaces.light)
      .constants(surfaces.view, seen.count)
      .cover(surfaces.light);
}

}  // namespace rushlight::realtime
