#include "realtime/radiance_cache/radiance_cache.hpp"

#include <algorithm>

#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

// A cell is about this share of the picture's height, and never so few pixels that its own paths outnumber theirs.
constexpr double cell_in_heights = 1.0 / 32, least_cell_pixels = 10;
// Cells lie all round the camera, so those of a long lens would be too many, and those of a tiny picture too coarse.
constexpr double narrowest_cell = 1.0 / 40, widest_cell = 1.0 / 4;  // Radians.
constexpr std::uint32_t pixels_for_a_path = 8, least_paths = 1024;
// The paths that a cell remembers. Pixels average many cells and frames, which hides a cell's noise but not its lag.
constexpr float paths_after_relighting = 3, paths_among_moving_objects = 12, paths_at_rest = 64;

CacheGrid cache_grid_for(const Projection& camera, std::uint32_t frame) {
  const double size = std::max(cell_in_heights * camera.size.height, least_cell_pixels) / std::abs(camera.focal.y);
  // An orthographic camera may stand anywhere on its axis, so its cells have one size.
  if (camera.orthographic) return {far_point(camera.origin), 0, static_cast<float>(size), frame};
  const double angle = std::clamp(size, narrowest_cell, widest_cell);
  return {far_point(camera.origin), static_cast<float>(angle), static_cast<float>(angle * camera.near_plane), frame};
}

}  // namespace

CacheView RadianceCache::update(gpu::FrameGraph& graph, const Job& job, const PathScene& scene,
                                const SceneChanges& changes) {
  graph.section("radiance cache");
  if (!table_) {
    table_ = graph.lasting_buffer(sizeof(std::uint32_t) * TABLE_WORDS * CACHE_SLOTS);
    cells_ = graph.lasting_buffer(std::size_t{CELL_BYTES} * CACHE_SLOTS);
  }
  const CacheView cache{graph.import(table_), graph.work_list(MOST_VISITORS, VISITOR_BYTES), graph.import(cells_),
                        cache_grid_for(job.projection, frame_)};
  if (frame_++ == 0) {
    graph.fill(cache.table);
    return cache;
  }

  const std::size_t pixels = std::size_t{1} * job.projection.size.width * job.projection.size.height;
  const auto paths = static_cast<std::uint32_t>(std::clamp<std::size_t>(
      pixels / pixels_for_a_path >> static_cast<int>(job.settings.quality), least_paths, MOST_CELL_PATHS));
  const gpu::BufferId live = graph.work_list(MOST_CELL_PATHS);
  graph.compute(shaders::list_cells).write(cache.table, live).constants(cache.grid.frame, paths).cover(CACHE_SLOTS);

  const PathList list = make_path_list(graph, MOST_CELL_PATHS);
  const gpu::BufferId samples = graph.buffer(sizeof(uvec4) * MOST_CELL_PATHS);
  graph.compute(shaders::light_cells)
      .pace(gpu::Pace::straggles)
      .variant(scene.world.texture_pools, scene.world.has(TRANSLUCENT))
      .read(scene, cache, live)
      .write(samples, list.starts)
      .constants(scene.rules, cache.grid, paths)
      .cost(scene.nanoseconds_per_surface * paths)
      .indirect(live);
  follow_rough_paths(graph, scene, cache, list);

  const float remembered = changes.follow_a_relighting() ? paths_after_relighting
                           : changes.follow_any_edit()   ? paths_among_moving_objects
                                                         : paths_at_rest;
  graph.compute(shaders::update_cells)
      .read(live, samples, list.ends)
      .write(cache.table, cache.cells)
      .constants(paths, remembered, std::uint32_t{changes.follow_any_edit()})
      .indirect(live);
  return cache;
}

void admit_visitors(gpu::FrameGraph& graph, const CacheView& cache) {
  if (cache.grid.least_size == 0) return;
  graph.section("radiance cache");
  graph.compute(shaders::admit_visitors)
      .read(cache.visitors)
      .write(cache.table, cache.cells)
      .constants(cache.grid)
      .indirect(cache.visitors);
}

CacheView no_radiance_cache(gpu::FrameGraph& graph) {
  return {graph.buffer(0), graph.work_list(0), graph.buffer(0), {}};
}

}  // namespace rushlight::realtime
