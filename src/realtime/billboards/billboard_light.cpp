#include "realtime/billboards/billboard_light.hpp"

#include "realtime/shadow_rays/shadow_rays.hpp"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

constexpr int most_grid_rows = 36, least_grid_cell_pixels = 3;
// Its paths are few enough to go in one pass.
constexpr std::uint32_t most_cell_samples = 3 << 14;
// What a still has in all, if it has fewer rounds than this.
constexpr std::uint32_t cell_samplings_in_still = 8;

std::size_t cell_count(const LightGrid& grid) {
  return std::size_t{LIGHT_SLICES} * grid.cells.x * grid.cells.y;
}

/// Returns the mean of each listed cell's samples.
gpu::BufferId add_cell_samples(gpu::FrameGraph& graph, const BillboardLight::Inputs& inputs, gpu::BufferId listed,
                               std::uint32_t sequence) {
  const auto& [job, surfaces, splats, grid, scene, bounces, round, rounds] = inputs;
  const std::size_t cells = cell_count(grid);
  const auto budget = static_cast<std::uint32_t>(
      std::min<std::size_t>(most_cell_samples / (job.settings.quality == Quality::low ? 3 : 1), cells));
  const CellSampling sampling{budget, sequence, job.settings.shadows, bounces != nullptr};
  const std::size_t ray_count = std::size_t{budget} * (1 + CELL_LAMP_RAYS);
  const ShadowRays rays(graph, ray_count);
  const gpu::BufferId offers = graph.buffer(sizeof(vec4) * ray_count), means = graph.buffer(sizeof(vec4) * cells);
  const PathList paths = make_path_list(graph, bounces ? budget : 0);
  graph.compute(shaders::sample_lit_cells)
      .variant(scene.world.texture_pools, 0, 0, scene.fog.any, scene.fog.has_volumes)
      .read(scene, scene.fog, listed)
      .read("depths", surfaces.depths)
      .write(rays, offers, paths.starts)
      .constants(scene.rules, surfaces.view, grid, sampling)
      .cost(scene.nanoseconds_per_surface)
      .cover(budget, 1 + CELL_LAMP_RAYS);
  if (job.settings.shadows) add_shadow_tracing(graph, scene.world, scene.trees, rays);
  if (bounces) {
    const CacheView& cache = bounces->cache;
    follow_rough_paths(graph, *bounces, paths,
                       cache.grid.least_size == 0 ? 0
                       : cache.is_cold            ? turns_of_a_whole_path
                                                  : 1);
  }
  graph.compute(shaders::sum_lit_cells)
      .read(listed, offers, rays.results, paths.ends, scene.sky)
      .write(means)
      .constants(scene.sky.factors, sampling)
      .indirect(listed);
  return means;
}

}  // namespace

LightGrid light_grid_for(const Projection& camera, const BillboardSets& billboards, Quality quality) {
  const Aabb& lit = billboards.lit_bounds;
  if (lit.empty()) return {ivec2(1), 0, 1};
  const int longer = std::max(camera.size.width, camera.size.height);
  const int rows = quality == Quality::low ? most_grid_rows * 2 / 3 : most_grid_rows;
  // As for a picture of 16 by 9.
  const double side = std::max<double>(least_grid_cell_pixels, longer * 9.0 / 16 / rows);
  const ivec2 cells = glm::max(glm::round(dvec2(camera.size.width, camera.size.height) / side), 1.0);
  // The grid moves by whole slices, which does not blur what it remembers.
  const dvec3 offset = lit.center() - camera.origin;
  if (!camera.orthographic) {
    const double farthest = std::max(glm::length(glm::abs(offset) + lit.half_size()), camera.near_plane);
    constexpr int slices_for_rims = 4;
    const double last = std::ceil(SLICES_PER_STOP * std::log2(farthest)) + slices_for_rims;
    return {cells, static_cast<float>((last - (LIGHT_SLICES - 1)) / SLICES_PER_STOP), SLICES_PER_STOP};
  }
  const double reach = glm::dot(lit.half_size(), glm::abs(camera.axes[2]));
  const double thickness =
      std::exp2(std::ceil(std::log2(std::max(2 * reach / (LIGHT_SLICES - 2), side / std::abs(camera.focal.y)))));
  const double first = std::floor((glm::dot(offset, camera.axes[2]) - reach) / thickness) * thickness;
  return {cells, static_cast<float>(first), static_cast<float>(1 / thickness)};
}

gpu::ImageId BillboardLight::add(gpu::FrameGraph& graph, const Inputs& inputs) {
  const auto& [job, surfaces, splats, grid, scene, bounces, round, rounds] = inputs;
  graph.section("billboard light");
  const Size columns{grid.cells.x, grid.cells.y};
  const gpu::BufferId listed = graph.work_list(cell_count(grid)),
                      places = graph.buffer(sizeof(std::uint32_t) * cell_count(grid));
  graph.compute(shaders::list_lit_cells)
      .read(splats)
      .write(listed, places)
      .constants(splats.lines, grid)
      .groups(columns);

  const auto cell_image = [&](gpu::Format format) {
    return graph.image({.format = format, .size = columns, .layers = LIGHT_SLICES});
  };
  const auto new_sums = [&] { return std::pair(cell_image(gpu::Format::rgba32f), cell_image(gpu::Format::r32f)); };
  const auto last = new_sums();
  std::pair past(graph.previous("billboard light", last.first), graph.previous("billboard surroundings", last.second));
  const bool is_still = !job.elapsed_seconds, afresh = is_still && round == 0;
  if (afresh) sequence_ = 0;
  bool has_past = past.first && past.second && !afresh;
  if (!has_past) past = {graph.placeholder(gpu::Format::rgba32f), graph.placeholder(gpu::Format::r32f)};
  View before = surfaces.motion.before;
  for (std::uint32_t left = is_still ? std::max(cell_samplings_in_still / rounds, 1u) : 1; left > 0; --left) {
    const gpu::BufferId means = add_cell_samples(graph, inputs, listed, sequence_++);
    const auto now = left == 1 ? last : new_sums();
    graph.compute(shaders::accumulate_lit_cells)
        .read(places, means)
        .read("past_sums", past.first)
        .read("past_surroundings", past.second)
        .write("sums", now.first)
        .write("surroundings", now.second)
        .constants(surfaces.view, before, grid, std::exchange(last_grid_, grid), std::uint32_t{has_past},
                   std::uint32_t{is_still})
        .cover(columns, LIGHT_SLICES);
    past = now;
    before = surfaces.view;
    has_past = true;
  }

  const gpu::ImageId light = cell_image(gpu::Format::rgba32f);
  graph.compute(shaders::filter_lit_cells)
      .read(places)
      .read("sums", last.first)
      .write("cell_light", light)
      .constants(grid)
      .cover(columns, LIGHT_SLICES);
  return light;
}

}  // namespace rushlight::realtime
