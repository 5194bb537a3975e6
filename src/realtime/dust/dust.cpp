#include "realtime/dust/dust.hpp"

#include "realtime/dust/motes.h"
#include "realtime/tile_lights/tile_lights.hpp"
#include "realtime/view.hpp"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

void add_traced_motes(gpu::FrameGraph& graph, const Surfaces& surfaces, const TracedLights& traced, const Media& fog,
                      gpu::BufferId exposure, gpu::BufferId motes, const View& view, const Dust& dust) {
  // About one in 16 is in sight, and has about as many rays.
  const double nanoseconds = nanoseconds_per_ray * dust.count;
  const gpu::BufferId tiles =
      TileLights(graph, traced.tree, fog, view).cut(0.5f * DUST_BOX * vec2(view.orthographic ? -1 : 0, 1));
  const gpu::BufferId seen = graph.work_list(dust.count);
  graph.compute(shaders::list_motes).read(surfaces).write(seen).constants(view, dust).cover(dust.count);
  // Without shadows the shader reads no tree.
  const Trees trees = traced.trees.value_or(Trees{seen, seen, {}, 1, 0, {}});
  graph.compute(shaders::trace_motes)
      .variant(traced.world.texture_pools, traced.trees.has_value(), 0, 0, fog.has_volumes)
      .read(traced.world, trees, traced.lights, traced.tree, fog, tiles, seen, exposure, surfaces)
      .write(motes)
      .constants(trees.tops, view, dust)
      .cost(nanoseconds)
      .indirect(seen);
}

}  // namespace

gpu::BufferId add_motes(gpu::FrameGraph& graph, const Job& job, const Surfaces& surfaces, const DirectLighting& direct,
                        gpu::BufferId exposure, double seconds) {
  graph.section("dust");
  constexpr dvec3 draught(0.02, -0.012, 0.011);  // Metres a second.
  const Size size = job.projection.size;
  const gpu::BufferId motes = graph.buffer(sizeof(uvec3) * size.width * size.height);
  graph.fill(motes);
  // Both are wrapped here, in doubles, so that neither distance nor time costs precision.
  const Dust dust{glm::fract((draught * seconds - job.projection.origin) / double{DUST_BOX}),
                  static_cast<float>(glm::fract(seconds / DUST_PERIOD)),
                  static_cast<std::uint32_t>(job.settings.particle_count)};
  const View view = make_view(job.projection);
  for (const Clusters& clusters : direct.batches) {
    graph.compute(shaders::draw_motes)
        .variant(0, 0, 0, 0, direct.fog.has_volumes)
        .read(direct.fog, direct.lights, clusters, surfaces, direct.shadows, exposure)
        .write(motes)
        .constants(view, dust)
        .cover(dust.count);
  }
  if (direct.traced) add_traced_motes(graph, surfaces, *direct.traced, direct.fog, exposure, motes, view, dust);
  return motes;
}

gpu::ImageId add_dust(gpu::FrameGraph& graph, gpu::BufferId motes, gpu::BufferId exposure, gpu::ImageId light,
                      Size size) {
  const gpu::ImageId dusty = graph.image(gpu::Format::rgba32f, light ? light.size : size);
  graph.compute(shaders::composite_dust)
      .read(motes, exposure)
      .read("light", light ? light : graph.placeholder(gpu::Format::rgba32f))
      .write("dusty", dusty)
      .constants(size, light ? 1u : 0u)
      .cover(dusty);
  return dusty;
}

}  // namespace rushlight::realtime
