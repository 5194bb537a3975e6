#include "realtime/reflections/reflections.hpp"

#include "realtime/reflections/slabs.h"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

// Through the pyramid of slabs. A ray that needs more skims a surface, and is left to the trees or the sky.
constexpr int screen_steps = 72, screen_steps_at_low_quality = 48;
// TAA averages frames, so with it a quarter as many neighbours' rays look alike.
constexpr int taps_with_taa = 6, taps_without_taa = 24;

}  // namespace

ReflectedRays add_reflected_rays(gpu::FrameGraph& graph, const Surfaces& surfaces, const Sky& sky,
                                 const PathScene* scene, const SettingValues& settings) {
  graph.section("reflections");
  const Size size = surfaces.depths.size;
  const uvec2 tiles = slab_tiles(surfaces.view.size);
  const gpu::BufferId slabs = graph.buffer(slab_level_start(tiles, SLAB_LEVELS + 1) * sizeof(vec2));
  graph.compute(shaders::slab_pyramid)
      .read(surfaces)
      .write(slabs)
      .constants(surfaces.view)
      .groups({static_cast<int>(tiles.x), static_cast<int>(tiles.y)});

  const ReflectedRays rays{graph.image(gpu::Format::rg32u, size), graph.image(gpu::Format::rgba32f, size),
                           scene ? graph.image(gpu::Format::rg32u, size) : graph.placeholder(gpu::Format::rg32u)};
  const int most_steps = settings.quality == Quality::low ? screen_steps_at_low_quality : screen_steps;
  const std::size_t pixels = std::size_t{1} * size.width * size.height;
  const gpu::BufferId lost = graph.work_list(scene ? pixels : 0);
  graph.compute(shaders::trace_reflections)
      .variant(scene != nullptr)
      .read(slabs, surfaces)
      .write(lost)
      .write("hits", rays.hits)
      .constants(surfaces.view, most_steps)
      .cover(size);
  if (!scene) return rays;

  gpu::Pass& pass = graph.compute(shaders::continue_reflections)
                        .pace(gpu::Pace::straggles)
                        .variant(scene->world.texture_pools)
                        .read(*scene, lost, surfaces, sky)
                        .write("rays", rays.light)
                        .write("path_ends", rays.ends)
                        .constants(scene->rules, sky.factors, surfaces.view);
  const double per_pixel = scene->nanoseconds_per_surface;
  const double nanoseconds = per_pixel * static_cast<double>(pixels);
  // Only a dispatch of a known size can be cut up for the watchdog.
  if (nanoseconds > 1e6 * gpu::FrameGraph::safe_submission_ms) {
    pass.cost(per_pixel).cover(pixels);
  } else {
    pass.cost(nanoseconds).indirect(lost);
  }
  return rays;
}

gpu::ImageId add_reflections(gpu::FrameGraph& graph, const Surfaces& surfaces, const AmbientLighting& ambient,
                             const ReflectedRays& rays, gpu::ImageId light_pyramid, const Job& job) {
  graph.section("reflections");
  const Size size = surfaces.depths.size;
  graph.compute(shaders::shade_reflections)
      .read(ambient)
      .read("hits", rays.hits)
      .read("path_ends", rays.ends)
      .read("light", surfaces.light)
      .read("light_pyramid", light_pyramid)
      .write("rays", rays.light)
      .constants(surfaces.view, ambient.sky.factors)
      .cover(size);

  const gpu::ImageId reflections = graph.image(gpu::Format::rgba32f, job.wants("reflections") ? size : Size{1, 1});
  const int taps = job.settings.antialiasing == Antialiasing::taa ? taps_with_taa : taps_without_taa;
  graph.compute(shaders::resolve_reflections)
      .read(surfaces, ambient)
      .read("rays", rays.light)
      .write("reflections", reflections)
      .write("light", surfaces.light)
      .constants(surfaces.view, ambient.sky.factors, taps)
      .cover(size);
  return reflections;
}

}  // namespace rushlight::realtime
