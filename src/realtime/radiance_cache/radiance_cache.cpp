#include "realtime/radiance_cache/radiance_cache.hpp"

#include <algorithm>

#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

// A cell is about this share of the picture's height, and never so few pixels that its own paths outnumber theirs.
constexpr double cell_in_heights = 1.0 / 32, least_cell_pixels = 10;
// Cells lie all round the camera, so those of a long lens would be too many, and those of a tiny picture too coarse.
constexpr double narrowest_cell = 1.0 / 40, widest_cell = 1.0 / 4;  // Radians.
constexpr std::uint32_t frames_while_cold = 4;
constexpr std::uint32_t pixels_for_a_path = 10, least_paths = 2048;
// Times the usual paths: cells take a while to grow when there are too many.
constexpr std::uint32_t room_for_cells = 12;
// The paths that a cell remembers. Pixels average many cells and frames, which hides a cell's noise but not its lag.
constexpr float paths_among_changes = 3, paths_at_rest = 32;

std::uint32_t cache_slots_for(Quality quality) {
  return quality == Quality::low ? CACHE_SLOTS / 2 : CACHE_SLOTS;
}

}  // namespace

CacheGrid cache_grid_for(const Job& job) {
  const Projection& camera = job.projection;
  // It costs paths a fifth more time in sunlight.
  const bool checks_sun_patches = !job.elapsed_seconds;
  const double size = std::max(cell_in_heights * camera.size.height, least_cell_pixels) / std::abs(camera.focal.y);
  // An orthographic camera may stand anywhere on its axis, so its cells have one size.
  if (camera.orthographic) return {far_point(camera.origin), 0, static_cast<float>(size), 0, checks_sun_patches};
  const double angle = std::clamp(size, narrowest_cell, widest_cell);
  return {far_point(camera.origin), static_cast<float>(angle), static_cast<float>(angle * camera.near_plane), 0,
          checks_sun_patches};
}

CellPaths cell_paths_for(std::size_t pixels, Quality quality) {
  const std::uint32_t most_paths = cache_slots_for(quality) / 2;
  const auto usual = static_cast<std::uint32_t>(
      std::clamp<std::size_t>(pixels / pixels_for_a_path >> static_cast<int>(quality), least_paths, most_paths));
  return {usual, std::min(usual * room_for_cells, most_paths)};
}

CacheView RadianceCache::view(gpu::FrameGraph& graph, CacheGrid grid) const {
  grid.frame = frame_ - 1;
  grid.slots = slots_;
  return {graph.import(table_), graph.work_list(slots_, VISITOR_BYTES), graph.import(cells_), grid,
          grid.frame < frames_while_cold};
}

CacheUpdate RadianceCache::start_update(gpu::FrameGraph& graph, const CacheGrid& grid, const CellPaths& paths,
                                        const PathScene& scene, const SceneChanges& changes, const PathList& list) {
  graph.section("radiance cache");
  // Views of different qualities may share it, so it shrinks only when it is empty.
  if (const std::uint32_t slots = cache_slots_for(scene.quality); slots > slots_ || (slots < slots_ && frame_ == 0)) {
    slots_ = slots;
    frame_ = 0;
    table_ = graph.lasting_buffer(sizeof(std::uint32_t) * TABLE_WORDS);
    replays_ = graph.lasting_buffer(std::size_t{REPLAY_BYTES} * slots_);
    cells_ = graph.lasting_buffer(std::size_t{CELL_BYTES} * slots_);
  }
  ++frame_;
  const CacheView cache = view(graph, grid);
  if (frame_ == 1) graph.fill(cache.table);
  const CacheUpdate update{.cache = cache,
                           .live = graph.work_list(paths.most),
                           .samples = graph.buffer(std::size_t{CELL_SAMPLE_BYTES} * paths.most),
                           .paths = paths,
                           .first_end = static_cast<std::uint32_t>(list.capacity - paths.most),
                           .remembered_paths = changes.follow_any_edit() ? paths_among_changes : paths_at_rest,
                           .may_have_changed = static_cast<bool>(list.changes)};
  graph.compute(shaders::list_cells)
      .write(cache.table, update.live)
      .constants(cache.grid.frame, update.paths)
      .cover(slots_ / BUCKET_SLOTS);
  graph.compute(shaders::light_cells)
      .variant(scene.world.texture_pools, scene.world.has(TRANSLUCENT))
      .read(scene, cache, update.live)
      .write(update.samples, graph.import(replays_), list.starts)
      .constants(scene.rules, cache.grid, update.paths, update.first_end, std::uint32_t{update.may_have_changed},
                 std::uint32_t{changes.follow_a_sudden_edit()})
      .cost(scene.nanoseconds_per_surface * paths.usual)
      .indirect(update.live);
  graph.compute(shaders::update_direct_light)
      .read(update.live, update.samples, cache.table)
      .write(cache.cells)
      .constants(update.paths, update.remembered_paths)
      .indirect(update.live);
  return update;
}

void finish_update(gpu::FrameGraph& graph, const CacheUpdate& update, const PathList& list) {
  graph.section("radiance cache");
  graph.compute(shaders::update_bounced_light)
      .read(update.live, update.samples, list.ends, list.changes ? list.changes : graph.buffer(0))
      .write(update.cache.table, update.cache.cells)
      .constants(update.paths, update.first_end, update.remembered_paths, std::uint32_t{update.may_have_changed})
      .indirect(update.live);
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
