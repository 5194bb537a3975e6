#include "realtime/indirect/indirect.hpp"

#include <algorithm>
#include <array>

#include "realtime/upscaling/resolution.hpp"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

// Longer means would gain little while the camera moves, since each frame resamples them.
constexpr float frames_among_changes = 48, frames_at_rest = 256, frames_after_a_missed_change = 0.25f;
// In standard errors. Where a change is to be expected, less proves it.
constexpr float significance_after_relighting = 3, significance_among_moving_objects = 6;
// A still is the mean of its rounds, so its first has most of the paths. Without TAA that is its only one.
constexpr std::uint32_t passes_to_start_a_still = 48, passes_in_a_later_round = 2;
// In pairs of pixels. Each is at most twice as long as the links of the one before reach: see filter_paths.comp.
constexpr std::array wide_strides{1, 2, 5, 12, 27};
constexpr int least_strides_in_height = 50;
// A turn costs a sequence a tenth of its time, and the later ones change only the light in nooks.
constexpr std::uint32_t turns_in_a_still = 3;
// Pictures with more pixels than this have a path for one in four.
constexpr std::int64_t most_pixels_at_half_rate = 4 << 20;

RayGrid grid_for(const Job& job) {
  const Size size = job.projection.size;
  const bool is_dense =
      job.settings.quality == Quality::high && std::int64_t{size.width} * size.height <= most_pixels_at_half_rate;
  const ivec2 block(2, is_dense ? 1 : 2);
  return {{divide_up(size.width, block.x), divide_up(size.height, block.y)}, block, 0, job.settings.reflections};
}

std::uint32_t turns_for(const Job& job, const Bounces& bounces) {
  if (job.settings.indirect_bounces == IndirectBounces::one) return 1;
  if (bounces.cache.is_cold) return turns_of_a_whole_path;
  if (!job.elapsed_seconds) return turns_in_a_still;
  // Where lights are found by walks of the tree, a turn costs twice as much, and is noisier than the cache.
  return job.settings.quality == Quality::high && bounces.scene.rules.walks == 0 ? 1 : 0;
}

float frames_to_remember(const SceneChanges& changes, bool shares_cache) {
  // The cache tells of a change only to the first view that draws after it.
  if (shares_cache && changes.follow_a_sudden_edit() && changes.follow_a_relighting())
    return frames_after_a_missed_change;
  return changes.follow_any_edit() ? frames_among_changes : frames_at_rest;
}

Size tiles_of(const RayGrid& grid) {
  return divide_up(Size{grid.size.x, grid.size.y}, TILE_RAYS);
}

/// What one pass hands to the next.
struct Accumulated {
  gpu::BufferId guides, tallies;
  gpu::ImageId signals, features, ages, changes;
};

Accumulated make_accumulated(gpu::FrameGraph& graph, const RayGrid& grid, Size size) {
  const Size tiles = tiles_of(grid);
  return {graph.buffer(sizeof(std::uint32_t) * GUIDE_BINS * tiles.width * tiles.height),
          graph.buffer(std::size_t{TALLY_BYTES} * tiles.width * tiles.height),
          graph.image(gpu::Format::rgba32u, size),
          graph.image(gpu::Format::rgba32u, size),
          graph.image(gpu::Format::rg16f, size),
          graph.image(gpu::Format::rgba16f, tiles)};
}

Accumulated nothing_accumulated(gpu::FrameGraph& graph) {
  const gpu::ImageId words = graph.placeholder(gpu::Format::rgba32u), floats = graph.placeholder(gpu::Format::rgba16f);
  return {graph.buffer(0), graph.buffer(0), words, words, floats, floats};
}

struct PassRules {
  RayGrid grid;
  bool has_past;
  bool has_moved;  ///< Whether the past is of another frame of a sequence.
  float most_frames;
  gpu::ImageId shown;  ///< GatheredLight::lobes of that frame.
};

bool updates_cache(const FinalGather::Inputs& inputs) {
  return inputs.cache && !(inputs.shared && inputs.shared->update);
}

std::size_t pixels_served(const FinalGather::Inputs& inputs) {
  const Size size = inputs.job.projection.size;
  const std::size_t drawn = inputs.shared ? inputs.shared->pixels : std::size_t{1} * size.width * size.height;
  // Both a low quality and its low scale take paths away. Together they would make the cells too large.
  return inputs.job.settings.quality == Quality::low && largest_scale(inputs.job) < 1 ? 2 * drawn : drawn;
}

/// Follows a path for each block, and makes `now` of those and of `past`.
void add_pass(gpu::FrameGraph& graph, const FinalGather::Inputs& inputs, const PassRules& rules,
              const Accumulated& past, const Accumulated& now) {
  const Surfaces& surfaces = inputs.surfaces;
  Bounces& bounces = inputs.bounces;
  const Sky& sky = bounces.scene.sky;
  const RayGrid& grid = rules.grid;
  const Size rays{grid.size.x, grid.size.y}, tiles = tiles_of(grid);
  // The cache's own paths go with the pixels', since each pass of paths waits for its slowest.
  const CellPaths cell_paths = cell_paths_for(pixels_served(inputs), inputs.job.settings.quality);
  const bool updates = updates_cache(inputs);
  PathList list = make_path_list(graph, std::size_t{1} * rays.width * rays.height + (updates ? cell_paths.most : 0));
  const bool may_have_changed = rules.has_moved && inputs.changes.follow_any_edit();
  if (inputs.cache && may_have_changed) list.changes = graph.buffer(sizeof(uvec2) * list.capacity);
  std::optional<CacheUpdate> update;
  if (updates) {
    admit_visitors(graph, bounces.cache);
    update =
        inputs.cache->start_update(graph, cache_grid_for(inputs.job), cell_paths, bounces.scene, inputs.changes, list);
    bounces.cache = update->cache;
  } else if (inputs.cache) {
    bounces.cache = inputs.cache->view(graph, cache_grid_for(inputs.job));
  }

  graph.section("indirect paths");
  const gpu::ImageId aimed = graph.image(gpu::Format::rgba32u, rays);
  graph.compute(shaders::aim_rays)
      .read(past.guides, surfaces, sky)
      .read("ray_offsets", surfaces.ray_offsets)
      .write(list.starts)
      .write("aimed_rays", aimed)
      .constants(surfaces.view, grid, std::uint32_t{rules.has_past}, sky.factors.path_roughness)
      .cover(rays);
  follow_rough_paths(graph, bounces, list, turns_for(inputs.job, bounces));
  if (update && inputs.shared) {
    inputs.shared->update = update;
    inputs.shared->list = list;
  } else if (update) {
    finish_update(graph, *update, list);
  }

  graph.section("indirect history");
  const gpu::ImageId motions = rules.has_moved ? surfaces.motion.vectors : graph.placeholder(gpu::Format::rgba16f);
  const View& before = rules.has_moved ? surfaces.motion.before : surfaces.view;
  const gpu::ImageId samples = graph.image(gpu::Format::rgba32u, rays);
  graph.compute(shaders::tally_rays)
      .read(list.ends, list.changes ? list.changes : graph.buffer(0), inputs.sampled_tree, past.guides, past.tallies,
            surfaces, sky)
      .read("aimed_rays", aimed)
      .read("motions", motions)
      .read("past_gathered", rules.has_moved ? rules.shown : past.features)
      .read("past_signals", past.signals)
      .read("past_features", past.features)
      .write(now.guides, now.tallies)
      .write("samples", samples)
      .constants(surfaces.view, before, grid, sky.factors, std::uint32_t{rules.has_past},
                 std::uint32_t{rules.has_moved}, list.changes ? 1u : 0u)
      .groups(tiles);

  if (may_have_changed) {
    graph.compute(shaders::find_changes)
        .read(now.tallies)
        .read("past_changes", past.changes)
        .write("changes", now.changes)
        .constants(
            grid,
            inputs.changes.follow_a_relighting() ? significance_after_relighting : significance_among_moving_objects,
            std::uint32_t{inputs.changes.follow_a_relighting()})
        .cover(tiles);
  } else {
    graph.clear(now.changes);
  }
  graph.compute(shaders::accumulate_paths)
      .read(surfaces)
      .read("aimed_rays", aimed)
      .read("samples", samples)
      .read("motions", motions)
      .read("changes", now.changes)
      .read("past_signals", past.signals)
      .read("past_features", past.features)
      .read("past_ages", past.ages)
      .write("signals", now.signals)
      .write("features", now.features)
      .write("ages", now.ages)
      .constants(surfaces.view, before, grid, rules.has_past ? rules.most_frames : 0, std::uint32_t{rules.has_moved})
      .cover(now.signals);
}

struct Filtered {
  gpu::ImageId signals, features;
};

void add_filter(gpu::FrameGraph& graph, const Surfaces& surfaces, const Sky& sky, const Accumulated& accumulated,
                const GatheredLight& gathered) {
  graph.section("indirect filter");
  const Size size = surfaces.depths.size;
  const Size half = divide_up(size, 2);
  const auto add_step = [&](const Filtered& noisy, int stride, int texel_pixels) {
    const Filtered filtered{graph.image(gpu::Format::rgba32u, half), graph.image(gpu::Format::rgba32u, half)};
    graph.compute(shaders::filter_paths)
        .read("noisy_signals", noisy.signals)
        .read("noisy_features", noisy.features)
        .write("signals", filtered.signals)
        .write("features", filtered.features)
        .constants(surfaces.view, stride, texel_pixels)
        .cover(half);
    return filtered;
  };
  const Filtered own{accumulated.signals, accumulated.features};
  Filtered wide = add_step(own, 1, 1);
  for (const int stride : wide_strides) {
    if (stride > 2 && stride * least_strides_in_height > size.height) break;
    wide = add_step(wide, stride, 2);
  }
  graph.compute(shaders::upsample_paths)
      .read(surfaces, sky)
      .read("own_signals", own.signals)
      .read("own_features", own.features)
      .read("wide_signals", wide.signals)
      .read("wide_features", wide.features)
      .write("gathered_lobes", gathered.lobes)
      .write("indirect_light", gathered.indirect_light)
      .constants(surfaces.view, sky.factors)
      .cover(size);
}

}  // namespace

GatheredLight FinalGather::add(gpu::FrameGraph& graph, const Inputs& inputs) {
  const Job& job = inputs.job;
  const Size size = job.projection.size;
  const bool is_still = !job.elapsed_seconds, starts_afresh = is_still && inputs.round == 0;
  RayGrid grid = grid_for(job);
  const Accumulated last = make_accumulated(graph, grid, size);
  const GatheredLight gathered{graph.image(gpu::Format::rgba32f, size), graph.image(gpu::Format::rgba32u, size),
                               last.changes};
  Accumulated past{graph.previous("path guides", last.guides, tiles_of(grid)),
                   graph.previous("path tallies", last.tallies, tiles_of(grid)),
                   graph.previous("path signals", last.signals),
                   graph.previous("path features", last.features),
                   graph.previous("path ages", last.ages),
                   graph.previous("path changes", last.changes)};
  const gpu::ImageId shown = graph.previous("gathered light", gathered.lobes);
  const bool has_past = std::exchange(block_, grid.block) == grid.block && past.signals && !starts_afresh;
  if (!has_past) {
    past = nothing_accumulated(graph);
    passes_ = 0;
  }

  const std::uint32_t passes = starts_afresh ? passes_to_start_a_still >> static_cast<int>(job.settings.quality)
                               : is_still    ? passes_in_a_later_round
                                             : 1;
  const bool shares_cache = inputs.cache && inputs.cache->updates() != cache_updates_ + (updates_cache(inputs) ? 0 : 1);
  const float most_frames = frames_to_remember(inputs.changes, shares_cache);
  for (std::uint32_t pass = 0; pass < passes; ++pass) {
    const Accumulated now = pass + 1 == passes ? last : make_accumulated(graph, grid, size);
    grid.pass = passes_++;
    add_pass(graph, inputs, {grid, has_past || pass > 0, has_past && !is_still, most_frames, shown}, past, now);
    past = now;
  }
  if (inputs.cache) cache_updates_ = inputs.cache->updates();
  add_filter(graph, inputs.surfaces, inputs.bounces.scene.sky, last, gathered);
  return gathered;
}

}  // namespace rushlight::realtime
