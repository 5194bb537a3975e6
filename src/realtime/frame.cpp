#include "realtime/frame.hpp"

#include <algorithm>

#include "realtime/raster/rasterizers.hpp"
#include "realtime/shading/shading.hpp"
#include "realtime/view.hpp"

namespace rushlight::realtime {

void add_frame(gpu::FrameGraph& graph, SceneState& state, SkyFilter& sky_filter, const Job& job, Outputs& outputs) {
  const SettingValues& settings = job.settings;
  const Rasterizer rasterizer = choose_rasterizer(graph.capabilities(), settings.rasterizer);
  const bool still = !job.elapsed_seconds;
  const View view = make_view(job.projection);

  const World world = state.world.follow(graph, job.scene, still);
  const Lights lights = state.lights.follow(graph, job.scene, view, settings.light_scale);
  const Sky sky = sky_filter.follow(graph, job.environment);

  const Visibility visibility =
      add_visibility(graph, world, rasterizer, job.projection, OPAQUE | TRANSLUCENT, still ? nullptr : &state.seen);
  const Surfaces surfaces = add_surfaces(graph, world, visibility, view, settings.emission_scale);
  const std::vector<Clusters> clusters = add_light_clusters(graph, lights, surfaces, false);
  add_direct_light(graph, surfaces, lights, clusters);
  add_ambient_light(graph, surfaces, sky);

  const gpu::BufferId exposure = state.exposure.follow(graph, surfaces.light, job);
  outputs.offer("light", surfaces.light, 4);
  outputs.offer("picture", add_development(graph, surfaces.light, exposure, settings), 4);

  if (job.wants("lights")) outputs.offer("lights", add_lamp_counts(graph, clusters, surfaces), 1);
  if (std::ranges::any_of(std::array{"depth", "normal", "id", "albedo", "meshlets"},
                          [&](auto name) { return job.wants(name); })) {
    const Labels labels = add_labels(graph, world, visibility, view);
    outputs.offer("depth", labels.depth, 1);
    outputs.offer("normal", labels.normal, 3);
    outputs.offer("id", labels.id, 1);
    outputs.offer("albedo", labels.albedo, 3);
    outputs.offer("meshlets", labels.meshlets, 1);
  }
}

}  // namespace rushlight::realtime
