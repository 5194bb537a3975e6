#include "realtime/fog/fog.hpp"

#include "realtime/fog/traced_fog.hpp"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

// Along a ray, for each light. TAA averages frames, so with it a quarter as many look alike.
constexpr float samples_with_taa = 6, samples_without_taa = 24;

gpu::ImageId add_air_light(gpu::FrameGraph& graph, const Surfaces& surfaces, const Media& fog, const Bounces* bounces,
                           Size cells) {
  if (!bounces || bounces->cache.grid.least_size == 0) return graph.placeholder(gpu::Format::rgba32f);
  const PathScene& scene = bounces->scene;
  const gpu::ImageId air_light = graph.image(gpu::Format::rgba32f, cells);
  graph.compute(shaders::find_air_light)
      .variant(scene.world.texture_pools, 0, 0, 0, fog.has_volumes)
      .read(fog, scene.world, scene.trees, bounces->cache, surfaces)
      .write("air_light", air_light)
      .constants(scene.rules.tops, bounces->cache.grid, surfaces.view)
      .cost(nanoseconds_per_ray)
      .cover(cells);
  return air_light;
}

}  // namespace

Inscattering add_fog(gpu::FrameGraph& graph, const Surfaces& surfaces, const DirectLighting& direct,
                     const AmbientLighting& ambient, const SettingValues& settings, Timeline timeline) {
  constexpr gpu::Format format = gpu::Format::rgba32f;
  if (!direct.fog.any) return {graph.placeholder(format), graph.placeholder(format)};
  graph.section("fog");
  const Size cells = divide_up(surfaces.light.size, direct.fog.cell);
  Inscattering inscattering{graph.image(format, cells), graph.image(format, cells)};
  const float most_samples = (settings.antialiasing == Antialiasing::taa ? samples_with_taa : samples_without_taa) /
                             (settings.quality == Quality::low ? 2 : 1);
  const gpu::ImageId air_light = add_air_light(graph, surfaces, direct.fog, ambient.bounces, cells);
  for (const Clusters& clusters : direct.batches) {
    graph.compute(shaders::scatter_fog)
        .variant(0, 0, 0, 0, direct.fog.has_volumes)
        .read(direct.fog, direct.lights, clusters, surfaces, direct.shadows, ambient)
        .read("air_light", air_light)
        .write("inscattered_light", inscattering.light)
        .write("inscattering_moments", inscattering.moments)
        .constants(surfaces.view, ambient.sky.factors, most_samples)
        .pace(gpu::Pace::straggles)
        .cost(direct.fog.crowding *
              direct.nanoseconds(clusters.density.along_ray + most_samples * clusters.density.at_point))
        .cover(cells);
  }
  if (is_smoothed(cells)) {
    const gpu::ImageId smoothed = graph.image(format, cells);
    graph.compute(shaders::smooth_inscattering).read(inscattering).write("smoothed", smoothed).cover(cells);
    inscattering.light = smoothed;
  }
  if (direct.traced) add_traced_fog(graph, surfaces, *direct.traced, direct.fog, inscattering, settings, timeline);
  graph.compute(shaders::apply_fog)
      .variant(0, 0, 0, 0, direct.fog.has_volumes)
      .read(direct.fog, surfaces, inscattering)
      .write("light", surfaces.light)
      .constants(surfaces.view)
      .cover(surfaces.light);
  return inscattering;
}

}  // namespace rushlight::realtime
