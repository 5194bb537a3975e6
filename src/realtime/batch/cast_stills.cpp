#include "realtime/batch/batch.hpp"
#include "realtime/bloom/bloom.hpp"
#include "realtime/exposure/exposure.hpp"
#include "realtime/ray_cast/ray_cast.hpp"
#include "realtime/ray_cast/scouts.hpp"
#include "realtime/surfaces/labels.hpp"
#include "realtime/tone_mapping/tone_mapping.hpp"
#include "scene/scene_data.hpp"

namespace rushlight::realtime {
namespace {

// More would not fill a GPU any better.
constexpr std::size_t most_pixels_at_once = 4 << 20;

bool may_be_cast(const Batch::Member& member, const gpu::Capabilities& device) {
  // Labels need the compute rasteriser to draw many views at once.
  const bool stacks = device.atomics_64 && member.job.settings.rasterizer != Rasterizer::hardware;
  return !member.is_in_sequence && stacks && suits_ray_casting(member.job);
}

/// Their rays count from one point in floats, so it must be near enough to each for the smallest thing that it shows.
double farthest_origin(const Projection& camera) {
  return 2e4 * (camera.orthographic ? 10 / std::abs(camera.focal.y) : camera.near_plane);
}

struct Run {
  std::vector<Projection> cameras;
  Aabb origins;
};

Run find_run(std::span<const Batch::Member> members, const gpu::Capabilities& device) {
  const Job& first = members.front().job;
  Run run;
  double farthest = std::numeric_limits<double>::infinity();
  for (const Batch::Member& member : members) {
    const Projection& camera = member.job.projection;
    Aabb origins = run.origins;
    origins.grow(camera.origin);
    farthest = std::min(farthest, farthest_origin(camera));
    if (&member.job.settings != &first.settings || camera.size != first.projection.size ||
        camera.is_linear() != first.projection.is_linear() || glm::length(origins.half_size()) > farthest ||
        !may_be_cast(member, device))
      break;
    run.origins = origins;
    run.cameras.push_back(camera);
  }
  return run;
}

/// The scene in one submission's graph, placed round the origin of the job's camera.
struct OpenScene {
  OpenScene(const BatchContext& context, const Job& job)
      : world(context.scene.world.geometry.update(context.graph, job.scene, context.scene.unnumbered->cursor, true)),
        sky(context.sky_filter.update(context.graph, job.environment, job.settings.shadows)),
        lights(context.scene.world.lights.update(context.graph, job, sky.suns)) {
    // Its shadow maps would miss what has changed.
    context.scene.unnumbered->shadows.clear();
    context.scene.unnumbered->changes.update(world, job);
  }

  PathScene for_paths(const BatchContext& context, const Job& job) const {
    gpu::FrameGraph& graph = context.graph;
    WorldState& state = context.scene.world;
    const Trees trees = state.rays.trees(graph, state.geometry, job.scene, job.projection.origin);
    return add_path_scene(graph, job, state.geometry, sky, {}, trees, lights, state.light_tree);
  }

  World world;
  Sky sky;
  Lights lights;
};

void add_pictures(const BatchContext& context, std::size_t first, const Job& job, const CastLight& cast) {
  gpu::FrameGraph& graph = context.graph;
  BatchOutputs& outputs = context.outputs;
  outputs.keep_exposures(first, add_still_exposures(graph, job, cast.histograms));
  if (job.wants("light"))
    outputs.keep(first, "light", cast.unlit ? add_unlit_join(graph, cast.light, cast.unlit) : cast.light, 4);
  if (!job.wants("picture")) return;
  const gpu::BufferId exposures = outputs.shared_exposures(first, cast.light.layers);
  const gpu::ImageId bloom = job.settings.bloom ? add_bloom(graph, cast.light) : gpu::ImageId{};
  outputs.keep(first, "picture",
               add_tone_mapping(graph, cast.light, cast.unlit, bloom, exposures, std::nullopt, job.settings), 4);
}

}  // namespace

std::size_t add_cast_stills(const BatchContext& context, std::size_t first) {
  gpu::FrameGraph& graph = context.graph;
  const gpu::Capabilities& device = graph.capabilities();
  const Run run = find_run(std::span(context.batch.members).subspan(first), device);
  if (run.cameras.empty()) return 0;
  Job job = context.batch.members[first].job;
  job.projection.origin = run.origins.center();
  std::optional<OpenScene> open(std::in_place, context, job);
  if (!suits_ray_casting(open->world, open->lights)) return 0;

  const bool wants_light = job.wants("picture") || job.wants("light");
  std::shared_ptr<RadianceCache>& cache = context.scene.unnumbered->radiance_cache;
  std::optional<CacheGrid> grid;
  if (wants_light && job.settings.indirect) {
    if (!cache) cache = std::make_shared<RadianceCache>();
    grid = scout_radiance_cache(graph, job, open->for_paths(context, job), run.cameras,
                                glm::length(run.origins.half_size()), context.scene.unnumbered->changes, *cache);
  }

  const std::size_t most_layers = device.max_image_layers;
  const std::size_t at_once = std::clamp<std::size_t>(
      std::min(context.most_pixels, most_pixels_at_once) / cast_pixels_of(job.projection.size), 1, most_layers);
  for (std::size_t done = 0; done < run.cameras.size(); done += at_once) {
    if (done > 0) {
      context.outputs.submit();
      open.emplace(context, job);
    }
    const auto cameras = std::span(run.cameras).subspan(done, std::min(at_once, run.cameras.size() - done));
    if (wants_light) {
      const Bounces bounces{open->for_paths(context, job), grid ? cache->view(graph, *grid) : no_radiance_cache(graph)};
      add_pictures(context, first + done, job, add_cast_light(graph, job, bounces, cameras));
    } else {
      context.outputs.keep_exposures(
          first + done, add_still_exposures(graph, job, make_histograms(graph, static_cast<int>(cameras.size()))));
    }
    WorldState& state = context.scene.world;
    const auto trees_at = [&](dvec3 origin) { return state.rays.trees(graph, state.geometry, job.scene, origin); };
    add_labels(graph, job, {cameras, cameras, open->world, open->lights, trees_at},
               std::bind_front(&BatchOutputs::keep, &context.outputs, first + done));
  }
  return run.cameras.size();
}

}  // namespace rushlight::realtime
