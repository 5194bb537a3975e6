#include "realtime/sampled_light/sampled_light.hpp"

#include <algorithm>

#include "realtime/sampled_light/records.h"
#include "realtime/shadow_rays/shadow_rays.hpp"
#include "realtime/shadows/light_split.hpp"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

using Inputs = SampledLight::Inputs;

// A longer memory would gain little, since TAA follows.
constexpr float most_frames_in_mean = 15;
// Without a past, the first samples only find out which lights are hidden.
constexpr std::uint32_t scouting_samplings = 3, first_samplings = 2;
// What a still has in all, at each quality, if it has fewer rounds than this.
constexpr std::uint32_t samplings_in_full_still = 16;
// Samples and their rays take 230 bytes a pixel, so a large picture is sampled in bands.
constexpr int most_blocks_in_band = 1 << 14, most_blocks_when_saving = 384;
// For Pass::cost().
constexpr double nanoseconds_per_cut = 20;

/// What one round of samples leaves for the next.
struct Sampling {
  gpu::BufferId cuts, tallies;
  gpu::ImageId light, guides, near_lamps, depths, normals;

  explicit operator bool() const { return cuts && tallies && light && guides && near_lamps && depths && normals; }
};

Size blocks_of(const Surfaces& surfaces) {
  return divide_up(surfaces.light.size, BLOCK_SIDE);
}

Sampling new_sampling(gpu::FrameGraph& graph, const Surfaces& surfaces) {
  const Size blocks = blocks_of(surfaces);
  return {.cuts = graph.buffer(sizeof(CutEntry) * CUT_SIZE * (blocks.width + 1) * (blocks.height + 1)),
          .tallies = graph.buffer(sizeof(std::uint32_t) * WORDS_IN_TALLIES * blocks.width * blocks.height),
          .light = graph.image(gpu::Format::rgba32u, surfaces.light.size),
          .guides = graph.image(gpu::Format::rgba32u, surfaces.light.size),
          .near_lamps = graph.image(gpu::Format::r32u, surfaces.light.size),
          .depths = surfaces.depths,
          .normals = surfaces.face_normals};
}

/// Keeps it for the view's next frame, and returns the last frame's.
Sampling keep_sampling(gpu::FrameGraph& graph, const Sampling& now, Size blocks) {
  Sampling past{graph.previous("light cuts", now.cuts, {blocks.width + 1, blocks.height + 1}),
                graph.previous("light tallies", now.tallies),
                graph.previous("sampled light", now.light),
                graph.previous("light guides", now.guides),
                graph.previous("near lamps", now.near_lamps),
                graph.previous("depths", now.depths),
                graph.previous("face normals", now.normals)};
  // Cuts can be stretched to another resolution. Tallies cannot, since each is of four particular cuts.
  if (past.cuts && !past.tallies) graph.fill(past.tallies = graph.buffer(now.tallies.bytes));
  return past;
}

Sampling no_sampling(gpu::FrameGraph& graph) {
  const gpu::ImageId words = graph.placeholder(gpu::Format::rgba32u);
  return {graph.buffer(0), graph.buffer(0), words, words, words, graph.placeholder(gpu::Format::r32f), words};
}

struct SamplingRules {
  std::uint32_t sequence;
  bool has_past;
  bool has_moved;  ///< Whether the past is of another frame of a sequence.
  float most_frames;
  gpu::ImageId motions;
  gpu::ImageId lost_shares;  ///< Each round writes it.
};

/// Of a band of blocks.
struct Samples {
  gpu::BufferId light, picks;
  ShadowRays rays;
};

Samples add_samples(gpu::FrameGraph& graph, const Inputs& inputs, const Sampling& past, gpu::BufferId cuts,
                    int first_row, Size band, const SamplingRules& sampling) {
  const auto& [job, surfaces, traced, fog, sky, round, rounds] = inputs;
  const SampleRules rules{first_row, sampling.sequence, traced.trees.has_value(), job.settings.reflections,
                          job.elapsed_seconds.has_value()};
  const std::size_t blocks = std::size_t{1} * band.width * band.height;
  const gpu::BufferId lists = graph.buffer(sizeof(uvec4) * QUADS_IN_LIST * blocks);
  graph.section("light lists");
  graph.compute(shaders::merge_cuts)
      .read(traced.lights, traced.tree, cuts)
      .write(lists)
      .constants(surfaces.view, rules.first_row)
      .groups(band);

  graph.section("light samples");
  const std::size_t count = blocks * STRATA * BLOCK_PIXELS;
  const ShadowRays rays(graph, count);
  const gpu::BufferId samples = graph.buffer(sizeof(uvec4) * QUADS_IN_SAMPLE * count);
  const gpu::BufferId unfinished = graph.work_list(count);
  const gpu::BufferId picks = graph.buffer(sizeof(Pick) * count);
  graph.compute(shaders::recall_near_lamps)
      .variant(0, 0, 0, fog.any, fog.has_volumes)
      .read(traced.lights, traced.tree, fog, lists, surfaces, sky)
      .read("ray_offsets", surfaces.ray_offsets)
      .read("motions", sampling.motions)
      .read("past_lamps", past.near_lamps)
      .write(rays, samples, picks)
      .constants(surfaces.view, rules, sampling.has_past ? traced.lights.slots : 0, std::uint32_t{sampling.has_moved})
      .groups(band, 4);
  graph.compute(shaders::choose_lights)
      .variant(0, traced.tree.has_triangles, traced.lights.has_areas(), fog.any, fog.has_volumes)
      .read(traced.lights, traced.tree, fog, lists, surfaces, sky)
      .read("ray_offsets", surfaces.ray_offsets)
      .write(rays, samples, picks, unfinished)
      .constants(surfaces.view, rules)
      .cost(nanoseconds_per_lamp * (TALLIES_IN_BLOCK + sun_count(traced.lights)))
      .groups(band, 4);
  graph.section("emitter samples");
  graph.compute(shaders::sample_emitters)
      .variant(traced.world.texture_pools, traced.tree.has_triangles, 0, fog.any, fog.has_volumes)
      .read(traced.world, traced.lights, traced.tree, fog, lists, unfinished, surfaces, sky)
      .read("ray_offsets", surfaces.ray_offsets)
      .write(rays, samples, picks)
      .constants(surfaces.view, rules)
      .cost(nanoseconds_per_light_walk * static_cast<double>(count))
      .indirect(unfinished);
  return {samples, picks, rays};
}

void add_sampling(gpu::FrameGraph& graph, const Inputs& inputs, const Sampling& past, const Sampling& now,
                  const SamplingRules& rules) {
  const auto& [job, surfaces, traced, fog, sky, round, rounds] = inputs;
  const Size blocks = blocks_of(surfaces);
  graph.section("light cuts");
  graph.compute(shaders::cut_light_tree)
      .read(traced.lights, traced.tree, past.cuts, past.tallies, surfaces)
      .read("motions", rules.motions)
      .write(now.cuts)
      .constants(surfaces.view, std::uint32_t{rules.has_past}, std::uint32_t{rules.has_moved})
      .cost(nanoseconds_per_cut / CUT_SIZE)
      .groups({blocks.width + 1, blocks.height + 1});

  const int rows_in_band =
      std::max((graph.saves_memory() ? most_blocks_when_saving : most_blocks_in_band) / blocks.width, 1);
  for (int first_row = 0; first_row < blocks.height; first_row += rows_in_band) {
    const Size band{blocks.width, std::min(rows_in_band, blocks.height - first_row)};
    const auto [samples, picks, rays] = add_samples(graph, inputs, past, now.cuts, first_row, band, rules);
    graph.section("shadow rays");
    if (traced.trees) add_shadow_tracing(graph, traced.world, *traced.trees, rays);
    graph.section("light history");
    graph.compute(shaders::accumulate_light)
        .read(samples, picks, rays.results, surfaces)
        .read("motions", rules.motions)
        .read("past_depths", past.depths)
        .read("past_normals", past.normals)
        .read("past_light", past.light)
        .read("past_guides", past.guides)
        .write(now.tallies)
        .write("mean_light", now.light)
        .write("guides", now.guides)
        .write("near_lamps", now.near_lamps)
        .write("lost_shares", rules.lost_shares)
        .constants(surfaces.view, rules.has_moved ? surfaces.motion.before : surfaces.view, first_row,
                   rules.most_frames, std::uint32_t{rules.has_moved})
        .groups(band);
  }
}

void add_filtered_light(gpu::FrameGraph& graph, const Inputs& inputs, const Sampling& sampling, gpu::ImageId unrest) {
  const Surfaces& surfaces = inputs.surfaces;
  // In a small picture a wide step would span a whole shadow.
  const int last_stride = surfaces.light.size.height < 300 ? 2 : surfaces.light.size.height < 700 ? 4 : 8;
  gpu::ImageId light = sampling.light;
  graph.section("light filter");
  for (int stride = 1; stride <= last_stride; stride *= 2) {
    const bool is_last = stride == last_stride;
    const gpu::ImageId noisy =
        std::exchange(light, graph.image(gpu::Format::rgba32u, is_last ? Size{1, 1} : light.size));
    graph.compute(shaders::filter_light)
        .variant(0, is_last)
        .read(surfaces, inputs.sky)
        .read("noisy_light", noisy)
        .read("guides", sampling.guides)
        .write("filtered_light", light)
        .write("light", surfaces.light)
        .write("unrest", unrest)
        .constants(surfaces.view, stride)
        .cover(surfaces.light);
  }
}

}  // namespace

Relighting SampledLight::add(gpu::FrameGraph& graph, const Inputs& inputs) {
  const bool is_still = !inputs.job.elapsed_seconds;
  const bool afresh = is_still && inputs.round == 0;
  if (afresh) sequence_ = 0;
  const Sampling last = new_sampling(graph, inputs.surfaces);
  Sampling past = keep_sampling(graph, last, blocks_of(inputs.surfaces));
  const bool has_past = past && !afresh;
  const bool has_moved = has_past && !is_still;
  if (!has_past) past = no_sampling(graph);

  const std::uint32_t scouting = has_past ? 0 : scouting_samplings;
  const std::uint32_t in_still = samplings_in_full_still >> static_cast<int>(inputs.job.settings.quality);
  const std::uint32_t count =
      scouting + std::max(is_still ? in_still / inputs.rounds : 1, has_past ? 1 : first_samplings);
  const Size size = inputs.surfaces.light.size;
  const Relighting relighting{graph.image(gpu::Format::rgba16f, size), graph.image(gpu::Format::rg16f, size)};
  for (std::uint32_t index = 0; index < count; ++index) {
    // Every other one goes where the last will, to save memory.
    const Sampling now = (count - index) % 2 == 1 ? last : new_sampling(graph, inputs.surfaces);
    add_sampling(graph, inputs, past, now,
                 {.sequence = sequence_++,
                  .has_past = has_past || index > 0,
                  .has_moved = has_moved,
                  .most_frames = has_past || index > scouting ? most_frames_in_mean : 0,
                  .motions = has_moved ? inputs.surfaces.motion.vectors : graph.placeholder(gpu::Format::rgba16f),
                  .lost_shares = relighting.lost_shares});
    past = now;
  }
  add_filtered_light(graph, inputs, last, relighting.unrest);
  return relighting;
}

}  // namespace rushlight::realtime
