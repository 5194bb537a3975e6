#include "gpu_trace/integrator.hpp"
#include "gpu_trace/whitted/occluders.hpp"
#include "shaders/gpu_trace.hpp"

namespace rushlight::gpu_trace {
namespace {

class WhittedIntegrator final : public Integrator {
 public:
  std::size_t bytes_per_sample(const FrameScene&) const override { return sizeof(vec4); }

  WaveLight trace(Work& work, const Wave& wave, std::span<const std::uint32_t> counts) override {
    const FrameScene& scene = work.scene();
    gpu::FrameGraph& graph = work.graph;
    graph.section("whitted");
    const gpu::BufferId sums = graph.buffer(wave.size * sizeof(vec4));
    const gpu::BufferId tiles = graph.upload(std::as_bytes(counts)), faults = work.faults();
    const std::vector<Occluder> list = list_occluders(work.job.scene, scene.origin);
    const gpu::BufferId occluders = graph.upload(gpu::bytes_of(list));
    const double fans = 1.0 + scene.setup.lights.lamp_count + scene.setup.lights.listed_count;
    scene.tracing(graph, shaders::whitted)
        .variant_at(decals_variant, scene.world.decals.any)
        .read(tiles, occluders)
        .write(sums, faults)
        .constants(wave, static_cast<std::uint32_t>(list.size()))
        .cost(fans * nanoseconds_per_ray)
        .cover(std::size_t{wave.size});
    return {sums, 1};
  }
};

}  // namespace

std::unique_ptr<Integrator> make_whitted_integrator() {
  return std::make_unique<WhittedIntegrator>();
}

}  // namespace rushlight::gpu_trace
