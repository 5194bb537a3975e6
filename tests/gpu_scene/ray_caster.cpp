#include "gpu_scene/ray_caster.hpp"

#include "shaders/ray_caster.hpp"

namespace rushlight::gpu_scene {
namespace {

// One for all tests, since its shader is slow to compile.
gpu::FrameGraph& shared_graph() {
  static auto* graph = new gpu::FrameGraph(gpu::open_device("auto"));
  return *graph;
}

}  // namespace

RayCaster::RayCaster() : graph_(shared_graph()) {}

void RayCaster::skip(const Scene& scene) {
  world_.update(graph_, SceneData::of(scene), cursor_, false);
  graph_.submit();
}

std::vector<Answer> RayCaster::cast(const Scene& scene, const std::vector<TestRay>& rays, std::uint32_t mask) {
  const World world = world_.update(graph_, SceneData::of(scene), cursor_, false);
  Trees trees = service_.trees(graph_, world_, SceneData::of(scene), dvec3(0));
  trees.tops.most_steps = most_steps.value_or(trees.tops.most_steps);
  stack_size = trees.stack_size;
  const gpu::BufferId list = graph_.upload(gpu::bytes_of(rays));
  const gpu::BufferId buffer = graph_.buffer(rays.size() * sizeof(Answer));
  graph_.compute(shaders::cast_rays)
      .variant(world.texture_pools)
      .read(world, trees, list)
      .write(buffer)
      .constants(trees.tops, mask, static_cast<std::uint32_t>(rays.size()))
      .cover(rays.size());
  const int download = graph_.download(buffer);
  const std::shared_ptr<gpu::Ticket> ticket = graph_.submit();
  std::vector<Answer> answers(rays.size());
  std::memcpy(answers.data(), ticket->bytes(download).data(), buffer.bytes);
  return answers;
}

}  // namespace rushlight::gpu_scene
