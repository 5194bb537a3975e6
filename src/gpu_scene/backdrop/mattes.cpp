#include "gpu_scene/backdrop/mattes.hpp"

#include "shaders/gpu_scene.hpp"

namespace rushlight::gpu_scene {
namespace {

/// A thread takes them one after another, and lavapipe ends long loops.
constexpr std::uint32_t samples_in_a_pass = 16;

gpu::BufferId add_ground_darkness(gpu::FrameGraph& graph, const World& world, const Trees& trees,
                                  const GroundWork& work) {
  const GroundView& ground = work.view;
  graph.section("ground");
  const gpu::BufferId lights = graph.upload(gpu::bytes_of(work.lights));
  const gpu::BufferId sums = graph.buffer(work.cell_count() * sizeof(vec3));
  constexpr int block = 8 * GROUND_TILE;  // The cells that some groups share out: see trace_ground.comp.
  const ivec2 threads = (ground.cells + block - 1) / block * block;
  for (std::uint32_t first = 0; first < ground.rays; first += samples_in_a_pass) {
    graph.compute(shaders::trace_ground)
        .variant(world.texture_pools)
        .read(world, trees, lights)
        .write(sums)
        .constants(trees.tops, ground, first, std::min(first + samples_in_a_pass, ground.rays))
        .cost(samples_in_a_pass * nanoseconds_per_ray)
        .cover(Size{threads.x, threads.y});
  }
  const gpu::BufferId darkness = graph.buffer(work.cell_count() * sizeof(float));
  graph.compute(shaders::filter_ground)
      .read(sums)
      .write(darkness)
      .constants(ground)
      .cover(Size{ground.cells.x, ground.cells.y});
  return darkness;
}

}  // namespace

std::optional<DeviceMattes> add_mattes(gpu::FrameGraph& graph, const Job& job, const MatteTracer& tracer) {
  const std::optional<Backdrop> backdrop = backdrop_of(job);
  if (!backdrop) return std::nullopt;
  const GroundWork work(job, tracer.origin);
  const std::uint32_t most_samples = most_matte_samples(job, *backdrop, tracer.light_samples);
  const std::optional<Trees> trees = job.ground || most_samples > 0 ? std::optional(tracer.trees()) : std::nullopt;
  // With no ground it is not read, but needs an address.
  const gpu::BufferId darkness = job.ground ? add_ground_darkness(graph, tracer.world, *trees, work)
                                            : graph.upload(gpu::bytes_of(std::vector{0.0f}));

  graph.section("backdrop");
  const Size size = job.projection.size;
  const gpu::BufferId pixels = graph.buffer(sizeof(Matte) * size.width * size.height);
  graph.compute(shaders::start_mattes).read(darkness).write(pixels).constants(work.view, *backdrop).cover(size);
  for (std::uint32_t first = 0; first < most_samples; first += samples_in_a_pass) {
    tracer.start_pass(*trees)
        .read(darkness)
        .write(pixels)
        .constants(work.view, first, std::min(first + samples_in_a_pass, most_samples))
        .cost(samples_in_a_pass * nanoseconds_per_ray)
        .cover(size);
  }
  return DeviceMattes{pixels, *backdrop};
}

}  // namespace rushlight::gpu_scene
