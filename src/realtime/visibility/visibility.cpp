#include "realtime/visibility/visibility.hpp"

#include "realtime/raster/raster_view.hpp"
#include "realtime/raster/rasterizers.hpp"
#include "realtime/view.hpp"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

Visibility add_empty_visibility(gpu::FrameGraph& graph, Rasterizer rasterizer, Size size) {
  const bool in_buffer = rasterizer == Rasterizer::compute;
  const std::array header{in_buffer ? size.width : 0, 0};
  const std::size_t samples = in_buffer ? std::size_t{1} * size.width * size.height : 0;
  const auto image = [&](gpu::Format format) {
    return in_buffer ? graph.placeholder(format) : graph.image({.format = format, .size = size, .attachment = true});
  };
  const Visibility visibility{size, graph.buffer((samples + 1) * sizeof header), image(gpu::Format::r32u),
                              image(gpu::Format::depth32)};
  graph.fill(visibility.samples.part(sizeof header, samples * sizeof header));
  graph.update(visibility.samples, std::as_bytes(std::span(header)));
  return visibility;
}

gpu::BufferId add_depth_pyramid(gpu::FrameGraph& graph, const Visibility& visibility) {
  const Size tiles = divide_up(visibility.size, PYRAMID_TILE);
  const gpu::BufferId pyramid =
      graph.buffer(pyramid_level_start(tiles.width * tiles.height, PYRAMID_LEVELS) * sizeof(float));
  graph.compute(shaders::depth_pyramid).read(visibility).write(pyramid).constants(visibility.size).groups(tiles);
  return pyramid;
}

}  // namespace

Visibility add_stacked_visibility(gpu::FrameGraph& graph, const World& world, std::span<const Projection> cameras,
                                  std::uint32_t draws) {
  const Size size = cameras.front().size;
  Visibility visibility =
      add_empty_visibility(graph, Rasterizer::compute, {size.width, size.height * static_cast<int>(cameras.size())});
  std::vector<RasterView> views;
  for (const Projection& camera : cameras) {
    const int first_row = size.height * static_cast<int>(views.size());
    views.emplace_back(make_raster_view(camera, draws)).corner.y = first_row;
  }
  for (std::span rest(views); !rest.empty();) {
    const std::span some = rest.first(std::min(rest.size(), max_views(world, draws)));
    add_compute_raster(graph, world, add_culling(graph, world, Rasterizer::compute, some, {}),
                       shaders::visibility_raster,
                       [&](gpu::Pass& pass) { pass.write(visibility.samples).constants(size.width); });
    rest = rest.subspan(some.size());
  }
  visibility.size = size;
  return visibility;
}

Visibility add_traced_visibility(gpu::FrameGraph& graph, const World& world, std::span<const Projection> cameras,
                                 const TreesAt& trees_at) {
  const Size size = cameras.front().size;
  Visibility visibility =
      add_empty_visibility(graph, Rasterizer::compute, {size.width, size.height * static_cast<int>(cameras.size())});
  const std::size_t bytes = sizeof(uvec2) * size.width * size.height;
  for (std::size_t layer = 0; layer < cameras.size(); ++layer) {
    const Projection& camera = cameras[layer];
    const Trees trees = trees_at(camera.origin);
    graph.section("labels");
    graph.compute(shaders::trace_visibility)
        .variant(world.texture_pools)
        .read(world, trees)
        .share(visibility.samples.part(sizeof(uvec2) + layer * bytes, bytes))
        .constants(trees.tops, lens_model_of(camera), mat3(camera.axes), ivec2(size.width, size.height),
                   static_cast<float>(camera.near_plane), camera.unseen_layers)
        .cost(nanoseconds_per_ray)
        .cover(size);
  }
  visibility.size = size;
  return visibility;
}

Visibility add_visibility(gpu::FrameGraph& graph, const World& world, Rasterizer rasterizer,
                          const Projection& projection, std::uint32_t draws, VisibilityHistory* seen,
                          const char* section) {
  graph.section(section ? section : "rasterize");
  const Visibility visibility = add_empty_visibility(graph, rasterizer, projection.size);
  const RasterView view = make_raster_view(projection, draws);
  const auto add_phase = [&](const Occlusion& occlusion) {
    graph.section(section ? section : "cull");
    const Draws listed = add_culling(graph, world, rasterizer, {&view, 1}, occlusion);
    if (rasterizer == Rasterizer::hardware) add_draw_order(graph, world, listed);
    graph.section(section ? section : "rasterize");
    if (rasterizer == Rasterizer::hardware) {
      add_hardware_raster(
          graph, world, listed, shaders::visibility_frag,
          {.color = visibility.ids, .depth = visibility.depths, .clear = occlusion.phase != PHASE_LATE});
    } else {
      add_compute_raster(graph, world, listed, shaders::visibility_raster,
                         [&](gpu::Pass& pass) { pass.write(visibility.samples).constants(visibility.size.width); });
    }
  };
  if (!seen) {
    add_phase({});
    return visibility;
  }

  Occlusion occlusion{.phase = PHASE_EARLY,
                      .camera = make_view(projection),
                      .frame = ++seen->frame,
                      .instances_seen = seen->instances.reserve(graph, world.instance_count * sizeof(std::uint32_t)),
                      .meshlets_seen = seen->meshlets.reserve(graph, world.id_count * sizeof(std::uint32_t))};
  add_phase(occlusion);
  graph.section("cull");
  occlusion.phase = PHASE_LATE;
  occlusion.pyramid = add_depth_pyramid(graph, visibility);
  add_phase(occlusion);
  return visibility;
}

}  // namespace rushlight::realtime
