#include "realtime/billboards/billboards.hpp"

#include "realtime/view.hpp"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

/// Returns the edges, and writes `tile_depths`.
gpu::ImageId add_edge_depths(const FrameContext& frame, const Surfaces& surfaces, const View& view,
                             gpu::ImageId tile_depths) {
  // About as TAA renews its own.
  constexpr float renewed_in_sequence = 0.1f;
  gpu::FrameGraph& graph = frame.graph;
  const gpu::ImageId edges = graph.image(gpu::Format::rgba32f, {view.size.x, view.size.y});
  const gpu::ImageId past = frame.has_taa() ? graph.previous("billboard edges", edges) : gpu::ImageId{};
  const float renewed = !past ? 1 : frame.is_still() ? 1 / static_cast<float>(frame.round + 1) : renewed_in_sequence;
  const bool has_moved = past && !frame.is_still();
  graph.compute(shaders::find_edge_depths)
      .read("depths", surfaces.depths)
      .read("motions", has_moved ? surfaces.motion.vectors : graph.placeholder(gpu::Format::rgba16f))
      .read("past_edges", past ? past : graph.placeholder(gpu::Format::rgba32f))
      .write("edges", edges)
      .write("tile_depths", tile_depths)
      .constants(view, renewed, std::uint32_t{frame.has_taa()}, std::uint32_t{has_moved})
      .groups(tile_depths.size);
  return edges;
}

gpu::ImageId add_panes(gpu::FrameGraph& graph, const Subjects& subjects) {
  if (!subjects.layers) return graph.placeholder(gpu::Format::rgba32u);
  const gpu::ImageId panes = graph.image(gpu::Format::rgba32u, subjects.surfaces.light.size);
  graph.compute(shaders::find_panes)
      .variant(subjects.world.texture_pools)
      .read(subjects.world, *subjects.layers)
      .write("panes", panes)
      .constants(subjects.surfaces.view)
      .cover(panes);
  return panes;
}

}  // namespace

ReadyBillboards add_billboard_setup(const FrameContext& frame, const World& world, const Surfaces& surfaces,
                                    const Media& fog, const Inscattering& inscattering, const PathScene* scene,
                                    const Bounces* bounces) {
  gpu::FrameGraph& graph = frame.graph;
  const Job& job = frame.job;
  // The camera of the picture that they are drawn into, which may have more pixels than the surfaces.
  const Projection& camera = frame.full_job().projection;
  graph.section("billboard sort");
  ReadyBillboards ready{.grid = light_grid_for(camera, world.billboards, job.settings.quality),
                        .view = make_view(camera),
                        .inscattering = inscattering};
  const gpu::ImageId tile_depths = graph.image(gpu::Format::r32f, divide_up(camera.size, SPLAT_TILE));
  ready.edges = add_edge_depths(frame, surfaces, ready.view, tile_depths);
  ready.splats = add_splats(graph, world, camera, fog, ready.grid, tile_depths);
  ready.cell_light = world.billboards.lit_bounds.empty()
                         ? graph.placeholder(gpu::Format::rgba32f)
                         : frame.view.billboard_light.add(graph, {job, surfaces, ready.splats, ready.grid, *scene,
                                                                  bounces, frame.round, rounds_for(job)});
  return ready;
}

void add_billboards(gpu::FrameGraph& graph, const ReadyBillboards& ready, const Subjects& subjects, gpu::ImageId& light,
                    gpu::ImageId& unlit) {
  // For a pixel under a few hundred.
  constexpr double nanoseconds_per_pixel = 1;
  constexpr gpu::Format format = gpu::Format::rgba32f;
  graph.section("billboards");
  const gpu::ImageId panes = add_panes(graph, subjects);
  const gpu::ImageId covered_light = graph.image(format, light.size);
  const gpu::ImageId covered_unlit = graph.image(format, unlit ? unlit.size : Size{1, 1});
  const SplatLines& lines = ready.splats.lines;
  graph.compute(shaders::draw_billboards)
      .variant(subjects.world.texture_pools, subjects.layers.has_value(), 0, subjects.fog.any, subjects.fog.has_volumes)
      .read(ready.splats, ready.splats.splats, subjects.world.textures, subjects.fog, ready.inscattering)
      .read("edges", ready.edges)
      .read("panes", panes)
      .read("cell_light", ready.cell_light)
      .read("depths", subjects.surfaces.depths)
      .read("aliased_light", subjects.surfaces.light)
      .read("light", light)
      .read("unlit", unlit ? unlit : graph.placeholder(format))
      .write("covered_light", covered_light)
      .write("covered_unlit", covered_unlit)
      .constants(ready.view, lines, ready.grid, std::uint32_t{static_cast<bool>(unlit)})
      .cost(nanoseconds_per_pixel)
      .groups({lines.tiles.x, lines.tiles.y});
  light = covered_light;
  if (unlit) unlit = covered_unlit;
}

}  // namespace rushlight::realtime
