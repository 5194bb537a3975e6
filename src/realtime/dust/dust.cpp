#include "realtime/dust/dust.hpp"

#include "realtime/dust/motes.h"
#include "realtime/view.hpp"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {

gpu::BufferId add_motes(gpu::FrameGraph& graph, const Job& job, const Surfaces& surfaces, const DirectLighting& direct,
                        gpu::BufferId exposure, double seconds) {
  graph.section("dust");
  constexpr dvec3 draught(0.02, -0.012, 0.011);  // Metres a second.
  const Size size = job.projection.size;
  const gpu::BufferId motes = graph.buffer(sizeof(uvec3) * size.width * size.height);
  graph.fill(motes);
  // Both are wrapped here, in doubles, so that neither distance nor time costs precision.
  const vec3 drift = glm::fract((draught * seconds - job.projection.origin) / double{DUST_BOX});
  const auto phase = static_cast<float>(glm::fract(seconds / DUST_PERIOD));
  const auto count = static_cast<std::uint32_t>(job.settings.particle_count);
  for (const Clusters& clusters : direct.batches) {
    graph.compute(shaders::draw_motes)
        .variant(0, 0, 0, 0, direct.fog.has_volumes)
        .read(direct.fog, direct.lights, clusters, surfaces, direct.shadows, exposure)
        .write(motes)
        .constants(make_view(job.projection), drift, phase, count)
        .cover(count);
  }
  return motes;
}

gpu::ImageId add_dust(gpu::FrameGraph& graph, gpu::BufferId motes, gpu::BufferId exposure, gpu::ImageId light,
                      Size size) {
  const gpu::ImageId dusty = graph.image(gpu::Format::rgba32f, size);
  graph.compute(shaders::composite_dust)
      .read(motes, exposure)
      .read("light", light ? light : graph.placeholder(gpu::Format::rgba32f))
      .write("dusty", dusty)
      .cover(dusty);
  return dusty;
}

}  // namespace rushlight::realtime
