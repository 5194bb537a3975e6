#include "realtime/paths/paths.hpp"

#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

// Up to so many lamps, trying each costs no more than the walks, and has less noise.
constexpr std::uint32_t most_listed_lamps = 32;
constexpr std::uint32_t walks_at_a_surface = 2;
constexpr std::uint32_t most_surfaces = 12;
// For Pass::cost().
constexpr double usual_surfaces = 2;

enum class PathKind { first_try, rough, seen };

void follow_paths(gpu::FrameGraph& graph, const PathScene& scene, const CacheView& cache, const PathList& list,
                  PathKind kind, gpu::BufferId unended, const LitPicture& picture) {
  gpu::Pass& pass = graph.compute(shaders::follow_paths)
                        .pace(gpu::Pace::straggles)
                        .variant(scene.world.texture_pools, scene.world.has(TRANSLUCENT), kind == PathKind::first_try,
                                 kind == PathKind::seen)
                        .read(scene, cache, list.starts, scene.sky)
                        .read("picture", picture.light)
                        .read("picture_pyramid", picture.pyramid)
                        .read("picture_depths", picture.depths)
                        .write(unended, list.ends)
                        .constants(scene.rules, cache.grid, scene.sky.factors, picture.view, scene.world.frame);
  cover_list(pass, list.starts, list.capacity,
             kind == PathKind::first_try ? 2 * nanoseconds_per_ray : usual_surfaces * scene.nanoseconds_per_surface);
}

}  // namespace

PathScene add_path_scene(gpu::FrameGraph& graph, const Job& job, WorldCopy& world, const Sky& sky, const Trees& trees, const Lights& lights, LightTreeCopy& light_tree) {
  const std::uint32_t listed = lights.slots <= most_listed_lamps ? lights.slots : 0;
  Lights unlisted = lights;
  unlisted.slots -= listed;
  const bool needs_tree = unlisted.slots > 0 || (job.scene.emissive_objects > 0 && light_tree.prepare(job, world));
  const std::uint32_t walks = needs_tree ? walks_at_a_surface : 0;
  const std::uint32_t surfaces = job.settings.indirect_bounces == IndirectBounces::one ? 1 : most_surfaces;
  return {.world = world.latest(), .sky = sky,
          .trees = trees,
          .lights = lights,
          .tree = needs_tree ? light_tree.update(graph, job, world, unlisted) : empty_light_tree(graph),
          .rules = {trees.tops, uvec4(ABSENT), listed, walks, surfaces, job.settings.emission_scale},
          .nanoseconds_per_surface =
              2 * nanoseconds_per_ray + listed * nanoseconds_per_lamp + walks * nanoseconds_per_light_walk};
}

PathList make_path_list(gpu::FrameGraph& graph, std::size_t capacity) {
  return {graph.work_list(capacity, PATH_START_BYTES), graph.buffer(capacity * PATH_END_BYTES), capacity};
}

void follow_rough_paths(gpu::FrameGraph& graph, const PathScene& scene, const CacheView& cache, const PathList& list) {
  const gpu::ImageId blank = graph.placeholder(gpu::Format::rgba32f);
  const LitPicture none{{}, blank, blank, blank};
  const PathList unended{graph.work_list(list.capacity, PATH_START_BYTES), list.ends, list.capacity};
  follow_paths(graph, scene, cache, list, PathKind::first_try, unended.starts, none);
  follow_paths(graph, scene, cache, unended, PathKind::rough, graph.buffer(0), none);
}

void follow_seen_paths(gpu::FrameGraph& graph, const PathScene& scene, const CacheView& cache, const PathList& list,
                       const LitPicture& picture) {
  follow_paths(graph, scene, cache, list, PathKind::seen, graph.buffer(0), picture);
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
