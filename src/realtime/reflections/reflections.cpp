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

ReflectedRays add_reflected_rays(gpu::FrameGraph& graph, const Surfaces& surfaces, const PathScene* scene,
                                 gpu::BufferId layer_heads, const ReflectedEmitters* emitters,
                                 const SettingValues& settings) {
  graph.section("reflections");
  const Size size = surfaces.depths.size;
  const uvec2 tiles = slab_tiles(surfaces.view.size);
  const gpu::BufferId slabs = graph.buffer(slab_level_start(tiles, SLAB_LEVELS + 1) * sizeof(vec2));
  const std::uint32_t has_layers = scene && layer_heads;
  const gpu::BufferId heads = has_layers ? layer_heads : graph.buffer(0);
  graph.compute(shaders::slab_pyramid)
      .read(surfaces, heads)
      .write(slabs)
      .constants(surfaces.view, has_layers)
      .groups({static_cast<int>(tiles.x), static_cast<int>(tiles.y)});

  const auto image_if = [&](bool is_needed, gpu::Format format) {
    return is_needed ? graph.image(format, size) : graph.placeholder(format);
  };
  const std::size_t pixels = std::size_t{1} * size.width * size.height;
  const ReflectedRays rays{.hits = graph.image(gpu::Format::rg32u, size),
                           .paths = make_path_list(graph, scene ? pixels : 0),
                           .tree = emitters ? emitters->tree : empty_light_tree(graph),
                           .glow = image_if(emitters, gpu::Format::rgba32f),
                           .found_glow = image_if(emitters && !scene, gpu::Format::rgba32f)};
  const int most_steps = settings.quality == Quality::low ? screen_steps_at_low_quality : screen_steps;
  const gpu::BufferId lost = graph.work_list(scene ? pixels : 0);
  const gpu::BufferId seekers = graph.work_list(emitters && !scene ? pixels : 0);
  graph.compute(shaders::trace_reflections)
      .variant(scene != nullptr, emitters != nullptr)
      .read(heads, slabs, rays.tree, surfaces)
      .write(lost, seekers)
      .write("hits", rays.hits)
      .constants(surfaces.view, has_layers, std::uint32_t{scene && scene->fog.any}, most_steps)
      .cover(size);

  if (scene) {
    graph.compute(shaders::continue_reflections)
        .read(lost, surfaces)
        .read("ray_offsets", surfaces.ray_offsets)
        .write(rays.paths.starts)
        .constants(surfaces.view)
        .indirect(lost);
  }
  if (emitters) {
    graph.compute(shaders::set_glow_aside)
        .variant(emitters->world.texture_pools)
        .read(emitters->world, rays.tree, emitters->visibility)
        .write("light", surfaces.light)
        .write("glow", rays.glow)
        .constants(settings.emission_scale)
        .cover(size);
  }
  if (emitters && !scene) {
    gpu::Pass& pass = graph.compute(shaders::find_emitters)
                          .pace(gpu::Pace::straggles)
                          .variant(emitters->world.texture_pools)
                          .read(emitters->world, emitters->trees, rays.tree, seekers, surfaces)
                          .read("ray_offsets", surfaces.ray_offsets)
                          .write("found_glow", rays.found_glow)
                          .constants(emitters->trees.tops, surfaces.view, settings.emission_scale);
    cover_list(pass, seekers, pixels, nanoseconds_per_ray);
  }
  return rays;
}

gpu::ImageId add_reflections(gpu::FrameGraph& graph, const Surfaces& surfaces, const AmbientLighting& ambient,
                             const ReflectedRays& rays, gpu::ImageId light_pyramid, const Job& job) {
  graph.section("reflections");
  const Size size = surfaces.depths.size;
  const gpu::ImageId found = graph.image(gpu::Format::rgba32f, size);
  const bool has_paths = rays.paths.capacity > 0;
  graph.compute(shaders::shade_reflections)
      .variant(rays.tree.has_triangles)
      .read(rays.tree, rays.paths.ends)
      .read("depths", surfaces.depths)
      .read("glow", rays.glow)
      .read("found_glow", rays.found_glow)
      .read("hits", rays.hits)
      .read("gathered_lobes", ambient.gathered_lobes)
      .read("light", surfaces.light)
      .read("light_pyramid", light_pyramid)
      .write("rays", found)
      .constants(surfaces.view, std::uint32_t{has_paths})
      .cover(size);

  const gpu::ImageId reflections = graph.image(gpu::Format::rgba32f, job.wants("reflections") ? size : Size{1, 1});
  const int taps = job.settings.antialiasing == Antialiasing::taa ? taps_with_taa : taps_without_taa;
  graph.compute(shaders::resolve_reflections)
      .variant(rays.tree.has_triangles, has_paths)
      .read(surfaces, ambient)
      .read("glow", rays.glow)
      .read("rays", found)
      .write("reflections", reflections)
      .write("light", surfaces.light)
      .constants(surfaces.view, ambient.sky.factors, taps)
      .cover(size);
  return reflections;
}

}  // namespace rushlight::realtime
