#include "realtime/fog/fog.hpp"

#include "shaders/realtime.hpp"

namespace rushlight::realtime {

Inscattering add_fog(gpu::FrameGraph& graph, const Surfaces& surfaces, const DirectLighting& direct, const AmbientLighting& ambient,
             const SettingValues& settings) {
  constexpr gpu::Format format = gpu::Format::rgba32f;
  if (!direct.fog.any) return {graph.placeholder(format), graph.placeholder(format)};
  graph.section("fog");
  const Size cells = divide_up(surfaces.light.size, direct.fog.cell);
  Inscattering inscattering{graph.image(format, cells), graph.image(format, cells)};
  const float most_samples =
      (settings.antialiasing == Antialiasing::taa ? 6.0f : 24.0f) / (settings.quality == Quality::low ? 2 : 1);
  for (const Clusters& clusters : direct.batches) {
    graph.compute(shaders::scatter_fog)
        .pace(gpu::Pace::fills_in)
        .variant(0, 0, 0, 0, direct.fog.has_volumes)
        .read(direct.fog, direct.lights, clusters, surfaces, direct.shadows, ambient)
        .write("inscattered_light", inscattering.light).write("inscattering_moments", inscattering.moments)
        .constants(surfaces.view, ambient.sky.factors, most_samples)
        .cost(most_samples * direct.nanoseconds(clusters))
        .cover(cells);
  }
  // In a small picture a beam is only a few cells wide.
  if (cells.height >= 100) {
    const gpu::ImageId smoothed = graph.image(format, cells);
    graph.compute(shaders::smooth_inscattering).read(inscattering).write("smoothed", smoothed).cover(cells);
    inscattering.light = smoothed;
  }
  graph.compute(shaders::apply_fog)
      .variant(0, 0, 0, 0, direct.fog.has_volumes)
      .read(direct.fog, surfaces, inscattering)
      .write("light", surfaces.light)
      .constants(surfaces.view)
      .cover(surfaces.light);
  return inscattering;
}

}  // namespace rushlight::realtime
