#include "realtime/shadow_rays/shadow_rays.hpp"

#include "shaders/realtime.hpp"

namespace rushlight::realtime {

ShadowRays::ShadowRays(gpu::FrameGraph& graph, std::size_t count)
    : stream(graph.buffer(sizeof(uvec4))),
      rays(graph.buffer(count * 2 * sizeof(uvec4))),
      results(graph.buffer(count * sizeof(std::uint32_t))) {
  graph.fill(stream);
}

void add_shadow_tracing(gpu::FrameGraph& graph, const World& world, const Trees& trees, const ShadowRays& list) {
  const std::size_t count = list.results.bytes / sizeof(std::uint32_t);
  const bool tints = world.has(TINT_CASTER);
  const gpu::BufferId tinted = graph.work_list(tints ? count : 0);
  trees.cover_stream(graph.compute(shaders::trace_shadow_rays)
                         .variant(world.texture_pools)
                         .read(world, trees, list.rays)
                         .variant_at(6, trees.features | (trees.structures ? 0 : TREES_TAKE_TWO_NODES))
                         .write(list.stream, list.results, tinted)
                         .constants(trees.tops, RAY_OPAQUE_CASTERS | (tints ? RAY_TRANSLUCENT_CASTERS : 0)),
                     list.stream, count);
  if (!tints) return;
  graph.compute(shaders::tint_shadow_rays)
      .variant(world.texture_pools)
      .read(world, trees, list.rays, tinted)
      .write(list.results)
      .constants(trees.tops)
      .cost(nanoseconds_per_ray * static_cast<double>(count))
      .indirect(tinted);
}

}  // namespace rushlight::realtime
