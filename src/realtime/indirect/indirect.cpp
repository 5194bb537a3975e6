#include "realtime/indirect/indirect.hpp"

#include <algorithm>
#include <bit>

#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

// Longer means would gain little while the camera moves, since each frame resamples them.
constexpr float frames_among_changes = 48, frames_at_rest = 256;
// In standard errors. Where a change is to be expected, less proves it.
constexpr float significance_after_relighting = 2.2f, significance_among_moving_objects = 3.2f;
// A still is the mean of its rounds, so its first has most of the paths. Without TAA that is its only one.
constexpr std::uint32_t passes_to_start_a_still = 48, passes_in_a_later_round = 2;
// Pictures with more pixels than this have a path for one in four.
constexpr std::int64_t most_pixels_at_half_rate = 4 << 20;

RayGrid grid_for(const Job& job) {
  const Size size = job.projection.size;
  const bool is_dense =
      job.settings.quality == Quality::high && std::int64_t{size.width} * size.height <= most_pixels_at_half_rate;
  const ivec2 block(2, is_dense ? 1 : 2);
  return {{divide_up(size.width, block.x), divide_up(size.height, block.y)}, block, 0, job.settings.reflections};
}

Size tiles_of(const RayGrid& grid) {
  return divide_up(Size{grid.size.x, grid.size.y}, TILE_RAYS);
}

/// What one pass hands to the next.
struct Accumulated {
  gpu::BufferId guides;
  gpu::ImageId signals, features, ages, unrest;
};

Accumulated make_accumulated(gpu::FrameGraph& graph, const RayGrid& grid, Size size) {
  const Size tiles = tiles_of(grid);
  return {graph.buffer(sizeof(std::uint32_t) * GUIDE_BINS * tiles.width * tiles.height),
          graph.image(gpu::Format::rgba32u, size), graph.image(gpu::Format::rgba32u, size),
          graph.image(gpu::Format::rg16f, size), graph.image(gpu::Format::r16f, tiles)};
}

Accumulated nothing_accumulated(gpu::FrameGraph& graph) {
  const gpu::ImageId words = graph.placeholder(gpu::Format::rgba32u), floats = graph.placeholder(gpu::Format::rgba16f);
  return {graph.buffer(0), words, words, floats, floats};
}

struct PassRules {
  RayGrid grid;
  bool has_past;
  bool has_moved;      ///< Whether the past is of another frame of a sequence.
  gpu::ImageId shown;  ///< GatheredLight::lobes of that frame.
};

/// Follows a path for each block, and makes `now` of those and of `past`.
void add_pass(gpu::FrameGraph& graph, const FinalGather::Inputs& inputs, const PassRules& rules,
              const Accumulated& past, const Accumulated& now) {
  const CacheView cache = inputs.update_cache();
  graph.section("indirect");
  const Surfaces& surfaces = inputs.surfaces;
  const Sky& sky = inputs.scene.sky;
  const RayGrid& grid = rules.grid;
  const Size rays{grid.size.x, grid.size.y}, tiles = tiles_of(grid);
  const PathList list = make_path_list(graph, std::size_t{1} * rays.width * rays.height);
  const gpu::ImageId aimed = graph.image(gpu::Format::rgba32u, rays);
  graph.compute(shaders::aim_rays)
      .read(past.guides, surfaces, sky)
      .read("ray_offsets", surfaces.ray_offsets)
      .write(list.starts)
      .write("aimed_rays", aimed)
      .constants(surfaces.view, grid, std::uint32_t{rules.has_past})
      .cover(rays);
  follow_rough_paths(graph, inputs.scene, cache, list);

  graph.section("indirect history");
  const gpu::ImageId motions = rules.has_moved ? surfaces.motion.vectors : graph.placeholder(gpu::Format::rgba16f);
  const View& before = rules.has_moved ? surfaces.motion.before : surfaces.view;
  const gpu::ImageId samples = graph.image(gpu::Format::rgba32u, rays);
  const gpu::BufferId tallies = graph.buffer(2 * sizeof(vec4) * tiles.width * tiles.height);
  graph.compute(shaders::tally_rays)
      .read(list.ends, inputs.sampled_tree, past.guides, surfaces, sky)
      .read("aimed_rays", aimed)
      .read("motions", motions)
      .read("past_gathered", rules.has_moved ? rules.shown : past.features)
      .read("past_features", past.features)
      .write(now.guides, tallies)
      .write("samples", samples)
      .constants(surfaces.view, before, grid, sky.factors, std::uint32_t{rules.has_past}, std::uint32_t{rules.has_moved})
      .groups(tiles);

  const bool may_have_changed = rules.has_moved && inputs.changes.follow_any_edit();
  if (may_have_changed) {
    graph.compute(shaders::find_changes)
        .read(tallies)
        .read("past_unrest", past.unrest)
        .write("unrest", now.unrest)
        .constants(grid, inputs.changes.follow_a_relighting() ? significance_after_relighting
                                                              : significance_among_moving_objects)
        .cover(tiles);
  } else {
    graph.clear(now.unrest);
  }
  const float most_frames = !rules.has_past ? 0 : may_have_changed ? frames_among_changes : frames_at_rest;
  graph.compute(shaders::accumulate_paths)
      .read(surfaces)
      .read("aimed_rays", aimed)
      .read("samples", samples)
      .read("motions", motions)
      .read("unrest", now.unrest)
      .read("past_signals", past.signals)
      .read("past_features", past.features)
      .read("past_ages", past.ages)
      .write("signals", now.signals)
      .write("features", now.features)
      .write("ages", now.ages)
      .constants(surfaces.view, before, grid, most_frames, std::uint32_t{rules.has_moved})
      .cover(now.signals);
}

void add_filter(gpu::FrameGraph& graph, const Surfaces& surfaces, const Sky& sky, const Accumulated& accumulated,
                const GatheredLight& gathered) {
  graph.section("indirect filter");
  const Size size = surfaces.depths.size;
  // The widest stride is about a fiftieth of the picture's height.
  const int widest = std::clamp(static_cast<int>(std::bit_floor(static_cast<unsigned>(size.height) / 40)), 4, 32);
  gpu::ImageId signals = accumulated.signals, features = accumulated.features;
  for (int stride = 1; stride <= widest; stride *= 2) {
    const bool is_last = stride == widest;
    gpu::Pass& pass = graph.compute(shaders::filter_paths)
                          .variant(is_last)
                          .read(surfaces, sky)
                          .read("noisy_signals", signals)
                          .read("noisy_features", features);
    signals = is_last ? gathered.lobes : graph.image(gpu::Format::rgba32u, size);
    features = graph.image(gpu::Format::rgba32u, is_last ? Size{1, 1} : size);
    pass.write("signals", signals)
        .write("features", features)
        .write("indirect_light", is_last ? gathered.indirect_light : graph.image(gpu::Format::rgba32f, {1, 1}))
        .constants(surfaces.view, sky.factors, stride)
        .cover(size);
  }
}

}  // namespace

GatheredLight FinalGather::add(gpu::FrameGraph& graph, const Inputs& inputs) {
  const Job& job = inputs.job;
  const Size size = job.projection.size;
  const bool is_still = !job.elapsed_seconds, starts_afresh = is_still && inputs.round == 0;
  RayGrid grid = grid_for(job);
  const GatheredLight gathered{graph.image(gpu::Format::rgba32f, size), graph.image(gpu::Format::rgba32u, size)};
  const Accumulated last = make_accumulated(graph, grid, size);
  Accumulated past{graph.previous("path guides", last.guides), graph.previous("path signals", last.signals),
                   graph.previous("path features", last.features), graph.previous("path ages", last.ages),
                   graph.previous("path unrest", last.unrest)};
  const gpu::ImageId shown = graph.previous("gathered light", gathered.lobes);
  const bool has_past = std::exchange(block_, grid.block) == grid.block && past.signals && !starts_afresh;
  if (!has_past) {
    past = nothing_accumulated(graph);
    passes_ = 0;
  }

  const std::uint32_t passes = starts_afresh ? passes_to_start_a_still >> static_cast<int>(job.settings.quality)
                               : is_still    ? passes_in_a_later_round
                                             : 1;
  for (std::uint32_t pass = 0; pass < passes; ++pass) {
    const Accumulated now = pass + 1 == passes ? last : make_accumulated(graph, grid, size);
    grid.pass = passes_++;
    add_pass(graph, inputs, {grid, has_past || pass > 0, has_past && !is_still, shown}, past, now);
    past = now;
  }
  add_filter(graph, inputs.surfaces, inputs.scene.sky, last, gathered);
  return gathered;
}

}  // namespace rushlight::realtime
