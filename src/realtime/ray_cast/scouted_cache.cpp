#include "realtime/ray_cast/scouted_cache.hpp"

#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

// Each passes light on by a bounce, and the first few by many.
constexpr std::uint32_t warming_passes = 24;
constexpr std::size_t most_scouted_views = 1024;
// The cache gets no more paths than for a picture of so many pixels.
constexpr std::size_t most_pixels_served = 1 << 20;
constexpr std::uint32_t cell_paths_for_a_scout = 4;
// Cells are as large as gives each one of the usual paths, if together they cover this solid angle: rooms have many
// layers of surfaces. In radians, they are no narrower than the second.
constexpr double steradians_of_cells = 160, narrowest_shared_cell = 1.0 / 24;

}  // namespace

ScoutedCache::ScoutedCache(RadianceCache& cache, const SceneChanges& changes, const Job& job,
                           std::span<const Projection> cameras, double radius)
    : cache_(cache),
      changes_(changes),
      size_(job.projection.size.width, job.projection.size.height),
      paths_(cell_paths_for(std::min(cameras.size() * size_.x * size_.y, most_pixels_served), job.settings.quality)),
      scouts_(paths_.usual / static_cast<std::uint32_t>(tuned("T_SCOUTS", cell_paths_for_a_scout))) {
  cache.clear();
  for (std::size_t place = 0; place < cameras.size(); place += (cameras.size() - 1) / most_scouted_views + 1)
    views_.push_back(make_cast_view(job, cameras[place]));
  const double angle = std::max(std::sqrt(double{tuned("T_CELLS", steradians_of_cells)} / paths_.usual),
                                double{tuned("T_NARROW", narrowest_shared_cell)});
  grid_ = {far_point(job.projection.origin), static_cast<float>(angle),
           std::max(static_cast<float>(angle * radius), cache_grid_for(job.projection).least_size), 0, tuned("T_PATCH", 1) > 0};
}

void ScoutedCache::warm_up(gpu::FrameGraph& graph, const PathScene& scene) {
  for (std::uint32_t pass = 0; pass < static_cast<std::uint32_t>(tuned("T_WARM", warming_passes)); ++pass)
    follow_and_update(graph, scene, make_path_list(graph, list_room()), static_cast<std::uint32_t>(tuned("T_WTURNS", 0)));
}

void ScoutedCache::follow_and_update(gpu::FrameGraph& graph, const PathScene& scene, const PathList& list,
                                     std::uint32_t most_turns) {
  const CacheUpdate update = cache_.start_update(graph, grid_, paths_, scene, changes_, list);
  graph.compute(shaders::start_scouts)
      .read(graph.upload(gpu::bytes_of(views_)))
      .write(list.starts)
      .constants(size_, static_cast<std::uint32_t>(views_.size()), scouts_, update.first_end - scouts_,
                 cache_.updates())
      .cover(scouts_);
  graph.section("indirect paths");
  follow_rough_paths(graph, {scene, update.cache}, list, update.cache.is_cold ? turns_of_a_whole_path : most_turns);
  finish_update(graph, update, list);
  admit_visitors(graph, update.cache);
}

}  // namespace rushlight::realtime
