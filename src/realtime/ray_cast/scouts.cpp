#include "realtime/ray_cast/scouts.hpp"

#include "realtime/ray_cast/cast_view.hpp"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

// Each passes light on by a bounce, and the first few by many.
constexpr std::uint32_t scouting_passes = 32;
constexpr std::size_t most_scouted_views = 1024;
// The cache gets no more paths than for a picture of so many pixels.
constexpr std::size_t most_pixels_served = 1 << 20;
constexpr std::uint32_t cell_paths_for_a_scout = 4;
// Rooms have many layers of surfaces, so the cells round a point cover about this solid angle.
constexpr double steradians_of_cells = 50;

}  // namespace

CacheGrid scout_radiance_cache(gpu::FrameGraph& graph, const Job& job, const PathScene& scene,
                               std::span<const Projection> cameras, double radius, const SceneChanges& changes,
                               RadianceCache& cache) {
  const ivec2 size(job.projection.size.width, job.projection.size.height);
  const CellPaths paths =
      cell_paths_for(std::min(cameras.size() * size.x * size.y, most_pixels_served), job.settings.quality);
  const std::uint32_t scouts = paths.usual / cell_paths_for_a_scout;
  // About one cell for each of the usual paths.
  const double angle = std::sqrt(steradians_of_cells / paths.usual);
  CacheGrid grid = cache_grid_for(job);
  grid.size_per_metre = static_cast<float>(angle);
  grid.least_size = std::max(grid.least_size, static_cast<float>(angle * radius));

  std::vector<CastView> views;
  for (std::size_t place = 0; place < cameras.size(); place += (cameras.size() - 1) / most_scouted_views + 1)
    views.push_back(make_cast_view(job, cameras[place]));
  const gpu::BufferId scouted = graph.upload(gpu::bytes_of(views));

  cache.clear();
  for (std::uint32_t pass = 0; pass < scouting_passes; ++pass) {
    const PathList list = make_path_list(graph, scouts + paths.most);
    const CacheUpdate update = cache.start_update(graph, grid, paths, scene, changes, list);
    graph.compute(shaders::start_scouts)
        .read(scouted)
        .write(list.starts)
        .constants(size, static_cast<std::uint32_t>(views.size()), scouts, pass)
        .cover(scouts);
    follow_rough_paths(graph, {scene, update.cache}, list, update.cache.is_cold ? turns_of_a_whole_path : 0);
    finish_update(graph, update, list);
    admit_visitors(graph, update.cache);
  }
  return grid;
}

}  // namespace rushlight::realtime
