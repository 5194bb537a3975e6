#include "realtime/translucent/traced_layers.hpp"

#include "realtime/shadow_rays/shadow_rays.hpp"
#include "realtime/translucent/records.h"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

// TAA averages frames, so with it a quarter as many look alike.
constexpr int layer_passes_without_taa = 4;
// The lists have room for a pane over all of a pass's rows, so a large picture takes several.
constexpr int most_pixels_in_pass = 1 << 21, most_layer_pixels_when_saving = 1 << 18;

/// What each pass of a frame reads and adds to.
struct LayerSampling {
  gpu::FrameGraph& graph;
  const Layers& layers;
  const Surfaces& surfaces;
  const TracedLights& traced;
  const Media& fog;
  const Sky& sky;
  gpu::ImageId guide, rough_light;
  bool refracts;

  void add_pass(gpu::BufferId tiles, const LayerPass& pass, float highlight_share) const {
    constexpr double nanoseconds_per_pixel = 5;
    const Size size{guide.size.width, pass.rows};
    const std::size_t count = std::size_t{RAYS_FOR_LAYERS} * size.width * size.height;
    const ShadowRays rays(graph, count);
    const gpu::BufferId samples = graph.buffer(count * sizeof(uvec4));
    graph.compute(shaders::sample_layers)
        .variant_at(decals_variant, traced.world.decals.any)
        .variant(traced.world.texture_pools, 0, traced.lights.has_areas(), fog.any, fog.has_volumes)
        .read(traced.world, layers, traced.lights, traced.tree, fog, tiles, sky)
        .write(rays, samples)
        .write("guide", guide)
        .constants(surfaces.view, pass, std::uint32_t{refracts})
        .cost(nanoseconds_per_pixel)
        .cover(size);
    if (traced.trees) add_shadow_tracing(graph, traced.world, *traced.trees, rays);
    graph.compute(shaders::sum_layer_samples)
        .read(layers, samples, rays.results)
        .write(tiles)
        .write("rough_light", rough_light)
        .write("light", surfaces.light)
        .constants(surfaces.view, pass, highlight_share)
        .cover(size);
  }
};

}  // namespace

void add_traced_layers(gpu::FrameGraph& graph, const Layers& layers, const Surfaces& surfaces,
                       const TracedLights& traced, const Media& fog, const Sky& sky, const SettingValues& settings,
                       Timeline timeline) {
  constexpr gpu::Format format = gpu::Format::rgba32f;
  const Size size = surfaces.light.size;
  const LayerSampling sampling{graph,
                               layers,
                               surfaces,
                               traced,
                               fog,
                               sky,
                               graph.image(format, size),
                               graph.image(format, size),
                               refracts_by_paths(settings)};
  const gpu::BufferId spans = add_empty_spans(graph, size);
  graph.compute(shaders::span_layers)
      .variant(traced.world.texture_pools)
      .read(traced.world, layers)
      .write(spans)
      .constants(surfaces.view)
      .cover(size);

  const int passes = settings.antialiasing == Antialiasing::taa ? 1 : layer_passes_without_taa;
  const int rows = (graph.saves_memory() ? most_layer_pixels_when_saving : most_pixels_in_pass) / size.width;
  TileLights(graph, traced.tree, fog, surfaces.view)
      .learn("layer tiles", spans, surfaces.motion.before, timeline, passes, [&](gpu::BufferId tiles, int number) {
        for (int first = 0; first < size.height; first += rows) {
          const LayerPass pass{.number = static_cast<std::uint32_t>(std::max(number, 0)),
                               .count = static_cast<std::uint32_t>(number < 0 ? 1 : passes),
                               .first_row = first,
                               .rows = std::min(rows, size.height - first),
                               .has_shadows = traced.trees.has_value()};
          sampling.add_pass(tiles, pass, number < 0 ? 0 : 1 / static_cast<float>(passes));
        }
      });

  const gpu::ImageId history = graph.image(format, size);
  const gpu::ImageId past = graph.previous("layer light", history);
  const bool has_past = past && !timeline.starts_afresh;
  graph.compute(shaders::resolve_layers)
      .read("guide", sampling.guide)
      .read("rough_light", sampling.rough_light)
      .read("past_light", has_past ? past : sampling.guide)
      .write("history", history)
      .write("light", surfaces.light)
      .constants(surfaces.view, surfaces.motion.before, std::uint32_t{has_past}, std::uint32_t{!timeline.is_still})
      .cover(size);
}

}  // namespace rushlight::realtime
