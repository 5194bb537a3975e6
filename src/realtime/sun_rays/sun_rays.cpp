#include "realtime/sun_rays/sun_rays.hpp"

#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

// Penumbras share as many more rays as there are pixels, and a small picture's at least this many.
constexpr std::size_t least_penumbra_rays = 1 << 18;

/// Beside a pixel's first. TAA averages the noise of few over its frames.
std::uint32_t most_rays_in_penumbra(const SettingValues& settings) {
  const std::uint32_t with_taa = settings.quality == Quality::low ? 2 : 4;
  return settings.antialiasing == Antialiasing::taa ? with_taa : 4 * with_taa;
}

}  // namespace

gpu::BufferId add_sun_rays(gpu::FrameGraph& graph, const Job& job, const World& world, const Trees& trees,
                           const Surfaces& surfaces, const Lights& clustered, const Shadows& shadows) {
  graph.section("sun rays");
  const Size size = surfaces.depths.size;
  const std::size_t pixels = std::size_t{1} * size.width * size.height, bytes = pixels * sizeof(std::uint32_t);
  const gpu::BufferId all = graph.buffer(shadows.casting_suns * bytes);
  for (std::uint32_t sun = 0; sun < shadows.casting_suns; ++sun) {
    ShadowRays first(graph, pixels);
    first.results = all.part(sun * bytes, bytes);
    graph.compute(shaders::aim_at_sun)
        .read(clustered, surfaces)
        .read("ray_offsets", surfaces.ray_offsets)
        .write(first)
        .constants(surfaces.view, sun, shadows.sun_rays_start.value_or(0))
        .cover(size);
    add_shadow_tracing(graph, world, trees, first);
    if (job.scene.lights.at(shadows.clustered_suns[sun].slot)->world.radius == 0) continue;

    const gpu::BufferId penumbra = graph.work_list(pixels);
    const auto capacity = static_cast<std::uint32_t>(std::max(pixels, least_penumbra_rays));
    const uvec2 limits(most_rays_in_penumbra(job.settings), capacity);
    const ShadowRays more(graph, capacity);
    graph.compute(shaders::find_penumbra).read(first.results).write(penumbra).constants(surfaces.view).cover(size);
    graph.compute(shaders::aim_from_penumbra)
        .read(clustered, surfaces, penumbra)
        .read("ray_offsets", surfaces.ray_offsets)
        .write(more)
        .constants(surfaces.view, sun, limits)
        .indirect(penumbra);
    add_shadow_tracing(graph, world, trees, more);
    graph.compute(shaders::average_penumbra)
        .read(penumbra, more.results)
        .write(first.results)
        .constants(surfaces.view, limits)
        .indirect(penumbra);
  }
  return all;
}

}  // namespace rushlight::realtime
