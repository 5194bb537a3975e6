#include "realtime/translucent/translucent.hpp"

#include "realtime/raster/raster_view.hpp"
#include "realtime/raster/rasterizers.hpp"
#include "realtime/translucent/traced_layers.hpp"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

/// See layer_paths.glsl.
struct LayerPaths {
  gpu::ImageId weights;
  gpu::BufferId ends;
};

LayerPaths add_layer_paths(gpu::FrameGraph& graph, const Layers& layers, const Bounces& bounces,
                           const LitPicture& picture, const SettingValues& settings) {
  const Size size = picture.light.size;
  const PathScene& scene = bounces.scene;
  const std::size_t paths_in_pixel = scene.world.has(DISPERSIVE) ? 4 : 2;
  const PathList list = make_path_list(graph, paths_in_pixel * size.width * size.height);
  const gpu::ImageId weights = graph.image(gpu::Format::rgba32u, size);
  graph.compute(shaders::aim_from_layers)
      .variant_at(decals_variant, scene.world.decals.any)
      .variant(scene.world.texture_pools)
      .read(scene.world, scene.trees, layers, bounces.cache)
      .write(list.starts)
      .write("layer_paths", weights)
      .constants(scene.rules.tops, bounces.cache.grid, picture.view,
                 std::uint32_t{settings.reflections && settings.quality == Quality::high},
                 std::uint32_t{refracts_by_paths(settings)})
      .cost(nanoseconds_per_ray)
      .cover(size);
  graph.section("translucent paths");
  follow_seen_paths(graph, bounces, list, picture);
  graph.section("translucent light");
  return {weights, list.ends};
}

}  // namespace

Layers add_layers(gpu::FrameGraph& graph, const World& world, Rasterizer rasterizer, const Projection& projection,
                  const Visibility& opaque, LayerRoom& room) {
  graph.section("translucent layers");
  constexpr std::size_t node_bytes = 12;
  const std::size_t pixels = std::size_t{1} * projection.size.width * projection.size.height;
  const std::size_t capacity = room.capacity(graph, pixels);
  const std::array<std::uint32_t, 3> header{0, static_cast<std::uint32_t>(capacity),
                                            static_cast<std::uint32_t>(projection.size.width)};
  const Layers layers{graph.buffer(pixels * sizeof(std::uint32_t)),
                      graph.buffer(sizeof header + capacity * node_bytes)};
  graph.fill(layers.heads, ABSENT);
  graph.update(layers.nodes, std::as_bytes(std::span(header)));

  const RasterView view = make_raster_view(projection, TRANSLUCENT);
  const Draws draws = add_culling(graph, world, rasterizer, {&view, 1});
  const auto declare = [&](gpu::Pass& pass) { pass.read(opaque).write(layers.heads, layers.nodes); };
  if (rasterizer == Rasterizer::compute) {
    add_compute_raster(graph, world, draws, shaders::layers_raster, declare);
  } else {
    add_hardware_raster(graph, world, draws, shaders::layers_frag, {.size = projection.size}, declare);
  }
  room.watch(graph, layers.nodes.part(0, sizeof(std::uint32_t)), capacity);
  return layers;
}

gpu::ImageId add_layer_counts(gpu::FrameGraph& graph, const Layers& layers, Size size) {
  const gpu::ImageId counts = graph.image(gpu::Format::r32u, size);
  graph.compute(shaders::count_layers).read(layers).write("counts", counts).cover(counts);
  return counts;
}

void add_translucent_light(gpu::FrameGraph& graph, const World& world, const Layers& layers, const Surfaces& surfaces,
                           const DirectLighting& direct, const AmbientLighting& ambient,
                           const Inscattering& inscattering, gpu::ImageId light_pyramid, const SettingValues& settings,
                           Timeline timeline) {
  graph.section("translucent light");
  constexpr double usual_layers = 2;  // Where a pane fills the picture.
  const gpu::ImageId light = graph.image(gpu::Format::rgba32f, surfaces.light.size);
  const LayerPaths paths =
      ambient.bounces ? add_layer_paths(graph, layers, *ambient.bounces,
                                        {surfaces.view, surfaces.light, light_pyramid, surfaces.depths}, settings)
                      : LayerPaths{graph.placeholder(gpu::Format::rgba32u), graph.buffer(0)};
  for (const Clusters& clusters : direct.batches) {
    graph.compute(shaders::shade_layers)
        .variant_at(decals_variant, world.decals.any)
        .variant(world.texture_pools, direct.shadows.any, direct.lights.has_areas(), direct.fog.any,
                 direct.fog.has_volumes)
        .read(world, layers, surfaces, direct.lights, clusters, direct.shadows, direct.fog, ambient, inscattering,
              paths.ends)
        .read("layer_paths", paths.weights)
        .read("opaque_light", surfaces.light)
        .read("light_pyramid", light_pyramid)
        .write("light", light)
        .constants(surfaces.view, ambient.sky.factors, settings.emission_scale, ambient.bounces ? 1u : 0u,
                   std::uint32_t{refracts_by_paths(settings)})
        .cost(usual_layers * direct.nanoseconds(clusters.density.at_point))
        .cover(light);
  }
  graph.compute(shaders::composite_layers)
      .read(layers)
      .read("shaded", light)
      .write("light", surfaces.light)
      .cover(light);
  if (direct.traced)
    add_traced_layers(graph, layers, surfaces, *direct.traced, direct.fog, ambient.sky, settings, timeline);
}

}  // namespace rushlight::realtime
