#include "realtime/paths/paths.hpp"

#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

// Up to so many lamps, trying each costs no more than the walks, and has less noise.
constexpr std::uint32_t most_listed_lamps = 32;
constexpr std::uint32_t walks_at_a_surface = 2;
// Fewer do not fill a GPU, so a second pass would only add its wait.
constexpr std::size_t least_paths_to_try_first = 1 << 16;
// A pass takes as long as its longest path. These are for the stronger way through glass, and for the weaker.
constexpr ivec2 most_seen_rays(7, 3), most_seen_rays_in_a_still(14, 10);

bool tries_first(const PathList& list) {
  return list.capacity >= least_paths_to_try_first;
}

struct FirstHits {
  gpu::BufferId hits;
  gpu::BufferId veiled;  ///< A list of the paths whose hit is translucent.
};

/// With `earlier`, it finds the hits behind those.
FirstHits add_first_hits(gpu::FrameGraph& graph, const PathScene& scene, const PathList& list, std::uint32_t mask,
                         bool lists_veiled = false, const FirstHits* earlier = nullptr) {
  const gpu::BufferId stream = graph.buffer(sizeof(uvec4));
  const FirstHits found{graph.buffer(list.capacity * sizeof(uvec4)), graph.work_list(lists_veiled ? list.capacity : 0)};
  graph.fill(stream);
  const Trees& trees = scene.trees;
  trees.cover_stream(
      graph.compute(shaders::find_first_hits)
          .variant(scene.world.texture_pools)
          .read(scene.world, trees, list.starts, earlier ? earlier->veiled : list.starts,
                earlier ? earlier->hits : list.starts)
          .variant_at(6, trees.features | (trees.structures ? 0 : TREES_TAKE_TWO_NODES))
          .write(stream, found.hits, found.veiled)
          .constants(trees.tops, mask, scene.rules.unseen_layers, std::uint32_t{lists_veiled}, earlier ? 1u : 0u),
      stream, list.capacity);
  return found;
}

struct Stage {
  bool is_first_try;
  std::uint32_t follows_first_try;
  gpu::BufferId listed, unended;
};

/// A long list is first tried by a lean shader that ends most paths, so that the rest are packed together.
template <class Declare>
void add_stages(gpu::FrameGraph& graph, const PathScene& scene, const PathList& list, const Declare& declare) {
  const gpu::BufferId unended = tries_first(list) ? graph.work_list(list.capacity) : list.starts;
  if (tries_first(list))
    cover_list(declare({true, 0, list.starts, unended}), list.starts, list.capacity, nanoseconds_per_ray);
  cover_list(declare({false, tries_first(list), unended, graph.buffer(0)}), unended, list.capacity,
             scene.nanoseconds_per_surface);
}

void add_fog_on_paths(gpu::FrameGraph& graph, const PathScene& scene, const PathList& list, gpu::BufferId hits,
                      bool are_seen) {
  if (!scene.fog.any) return;
  gpu::Pass& pass = graph.compute(shaders::cross_fog)
                        .variant(scene.world.texture_pools, scene.world.has(TRANSLUCENT), 0, 0, scene.fog.has_volumes)
                        .read(scene, scene.fog, list.starts, hits)
                        .write(list.ends)
                        .constants(scene.rules, std::uint32_t{are_seen});
  cover_list(pass, list.starts, list.capacity, scene.nanoseconds_per_surface);
}

}  // namespace

PathScene add_path_scene(gpu::FrameGraph& graph, const Job& job, WorldCopy& world, const Sky& sky, const Media& fog,
                         const Trees& trees, const Lights& lights, LightTreeCopy& light_tree) {
  const std::uint32_t listed = lights.slots <= most_listed_lamps ? lights.slots : 0;
  Lights unlisted = lights;
  unlisted.slots -= listed;
  const bool needs_tree = unlisted.slots > 0 || (job.scene.emissive_objects > 0 && light_tree.prepare(job, world));
  const std::uint32_t walks = needs_tree ? walks_at_a_surface : 0;
  return {
      .world = world.latest(),
      .sky = sky,
      .fog = fog,
      .trees = trees,
      .lights = lights,
      .tree = needs_tree ? light_tree.update(graph, job, world, unlisted) : empty_light_tree(graph),
      .rules = {trees.tops, uvec4(ABSENT), listed, walks, job.settings.emission_scale, job.projection.unseen_layers},
      .quality = job.settings.quality,
      .is_still = !job.elapsed_seconds,
      .nanoseconds_per_surface =
          2 * nanoseconds_per_ray + listed * nanoseconds_per_lamp + walks * nanoseconds_per_light_walk};
}

PathList make_path_list(gpu::FrameGraph& graph, std::size_t capacity) {
  return {graph.work_list(capacity, PATH_START_BYTES), graph.buffer(capacity * PATH_END_BYTES), capacity};
}

void follow_rough_paths(gpu::FrameGraph& graph, const Bounces& bounces, const PathList& list,
                        std::uint32_t most_turns) {
  const PathScene& scene = bounces.scene;
  const CacheView& cache = bounces.cache;
  const bool has_translucent = scene.world.has(TRANSLUCENT);
  const std::uint32_t mask = RAY_OPAQUE_CASTERS | (has_translucent ? RAY_TRANSLUCENT_CASTERS : 0);
  // Under water or behind a window, most paths pass one surface. With the hit behind it, a first try can end those too.
  const bool looks_behind = has_translucent && tries_first(list);
  const FirstHits first = add_first_hits(graph, scene, list, mask, looks_behind);
  const gpu::BufferId hits = first.hits;
  const gpu::BufferId behind = looks_behind ? add_first_hits(graph, scene, list, mask, false, &first).hits : hits;
  add_stages(graph, scene, list, [&](const Stage& stage) -> gpu::Pass& {
    return graph.compute(shaders::follow_rough_paths)
        .variant_at(decals_variant, scene.world.decals.any)
        .variant(scene.world.texture_pools, has_translucent, stage.is_first_try)
        .read(scene, cache, list.starts, hits, behind, stage.listed, scene.sky)
        .write(stage.unended, list.ends, list.changes ? list.changes : graph.buffer(0))
        .constants(scene.rules, cache.grid, scene.sky.factors, stage.follows_first_try, scene.world.frame,
                   list.changes ? 1u : 0u, most_turns);
  });
  if (scene.rules.listed_lamps > 0) add_fog_on_paths(graph, scene, list, hits, false);
}

void follow_seen_paths(gpu::FrameGraph& graph, const Bounces& bounces, const PathList& list,
                       const LitPicture& picture) {
  const PathScene& scene = bounces.scene;
  const CacheView& cache = bounces.cache;
  const gpu::BufferId hits = add_first_hits(graph, scene, list, RAY_OPAQUE | RAY_TRANSLUCENT).hits;
  // Among many lights, a shadow ray and its walks of the tree are most of a path's cost.
  const bool has_shadow_rays = scene.quality == Quality::high || scene.rules.walks == 0 || cache.grid.least_size == 0;
  add_stages(graph, scene, list, [&](const Stage& stage) -> gpu::Pass& {
    return graph.compute(shaders::follow_seen_paths)
        .variant_at(decals_variant, scene.world.decals.any)
        .variant(scene.world.texture_pools, scene.world.has(TRANSLUCENT), stage.is_first_try)
        .read(scene, cache, list.starts, hits, stage.listed, scene.sky)
        .read("picture", picture.light)
        .read("picture_pyramid", picture.pyramid)
        .read("picture_depths", picture.depths)
        .write(stage.unended, list.ends)
        .constants(scene.rules, cache.grid, scene.sky.factors, picture.view, stage.follows_first_try,
                   std::uint32_t{has_shadow_rays}, scene.is_still ? most_seen_rays_in_a_still : most_seen_rays);
  });
  add_fog_on_paths(graph, scene, list, hits, true);
}

void cover_list(gpu::Pass& pass, gpu::BufferId list, std::size_t capacity, double nanoseconds_per_entry) {
  const double nanoseconds = nanoseconds_per_entry * static_cast<double>(capacity);
  // Only a dispatch of a known size can be cut up for the watchdog.
  if (nanoseconds > 1e6 * gpu::FrameGraph::safe_submission_ms) {
    pass.cost(nanoseconds_per_entry).cover(capacity);
  } else {
    pass.cost(nanoseconds).indirect(list);
  }
}

gpu::ImageId add_ray_depths(gpu::FrameGraph& graph, const World& world, const Trees& trees, const View& view) {
  const gpu::ImageId depths = graph.image(gpu::Format::r32f, {view.size.x, view.size.y});
  graph.compute(shaders::show_rays)
      .variant(world.texture_pools)
      .read(world, trees)
      .write("depths", depths)
      .constants(trees.tops, view)
      .cover(depths);
  return depths;
}

}  // namespace rushlight::realtime
