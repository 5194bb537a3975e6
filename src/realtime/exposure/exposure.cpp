#include "realtime/exposure/exposure.hpp"

#include "optics/subject.h"
#include "shaders/realtime.hpp"
#include "view/develop.hpp"

namespace rushlight::realtime {
namespace {

// Time constants. An eye gets used to glare sooner than to the dark.
constexpr vec2 adaptation_seconds{0.4f, 1.0f};

}  // namespace

gpu::BufferId add_exposure(gpu::FrameGraph& graph, const Subjects& subjects, const Job& job) {
  graph.section("exposure");
  const gpu::BufferId exposure = graph.buffer(sizeof(float));
  const gpu::BufferId before = graph.previous("exposure", exposure);
  if (job.exposure) {
    graph.update(exposure, std::as_bytes(std::span(&*job.exposure, 1)));
    return exposure;
  }
  const gpu::BufferId histogram = graph.buffer(optics::HISTOGRAM_BINS * sizeof(std::uint32_t));
  graph.fill(histogram);
  const gpu::ImageId light = subjects.surfaces.light;
  const int stride = optics::meter_stride({light.size.width, light.size.height});
  subjects.compute(graph, shaders::histogram)
      .read("light", light)
      .write(histogram)
      .cover(divide_up(light.size, stride));
  const bool adapts = before && job.elapsed_seconds;
  const vec2 shares = adapts ? 1.0f - optics::exp(-*job.elapsed_seconds / adaptation_seconds) : vec2(1);
  graph.compute(shaders::meter)
      .read(histogram, adapts ? before : histogram)
      .write(exposure)
      .constants(shares, adapts ? 1.0f : exposure_without_subject(job))
      .groups({1, 1});
  return exposure;
}

}  // namespace rushlight::realtime
