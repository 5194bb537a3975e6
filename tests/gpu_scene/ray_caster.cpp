#include "gpu_scene/ray_caster.hpp"

#include "gpu_scene/shared_graph.hpp"
#include "shaders/ray_caster.hpp"

namespace rushlight::gpu_scene {

RayCaster::RayCaster(RayService::Spheres spheres) : graph_(shared_graph()), service_(spheres) {}

void RayCaster::skip(const Scene& scene) {
  world_.update(graph_, SceneData::of(scene), cursor_, false);
  graph_.submit();
}

std::pair<World, Trees> RayCaster::update(const Scene& scene) {
  const World world = world_.update(graph_, SceneData::of(scene), cursor_, false);
  Trees trees = service_.trees(graph_, world_, SceneData::of(scene), origin);
  trees.tops.most_steps = most_steps.value_or(trees.tops.most_steps);
  stack_size = trees.stack_size;
  features = trees.features;
  return {world, trees};
}

std::vector<Answer> RayCaster::cast(const Scene& scene, const std::vector<TestRay>& rays, std::uint32_t mask) {
  const auto [world, trees] = update(scene);
  const gpu::BufferId list = graph_.upload(gpu::bytes_of(rays));
  const gpu::BufferId answers = graph_.buffer(rays.size() * sizeof(Answer));
  graph_.compute(shaders::cast_rays)
      .variant(world.texture_pools)
      .read(world, trees, list)
      .write(answers)
      .constants(trees.tops, mask, static_cast<std::uint32_t>(rays.size()))
      .cover(rays.size());
  return submit_for<Answer>(graph_, answers);
}

std::vector<StreamedHit> RayCaster::stream(const Scene& scene, const std::vector<TestRay>& rays, std::uint32_t mask,
                                           bool any_hit) {
  const auto [world, trees] = update(scene);
  const gpu::BufferId list = graph_.upload(gpu::bytes_of(rays));
  const gpu::BufferId header = graph_.upload(gpu::bytes_of(std::vector{uvec4(rays.size(), 0, 0, 0)}));
  const gpu::BufferId hits = graph_.buffer(rays.size() * sizeof(StreamedHit));
  graph_.fill(hits);
  gpu::Pass& pass = graph_.compute(shaders::stream_rays).variant(world.texture_pools, any_hit);
  // The host knows only a bound.
  trees.cover_stream(pass.read(world, trees, list).write(header, hits).constants(trees.tops, mask), header,
                     rays.size() + 100);
  return submit_for<StreamedHit>(graph_, hits);
}

}  // namespace rushlight::gpu_scene
