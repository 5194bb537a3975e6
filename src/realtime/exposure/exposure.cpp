#include "realtime/exposure/exposure.hpp"

#include "optics/subject.h"
#include "shaders/realtime.hpp"
#include "view/develop.hpp"

namespace rushlight::realtime {
namespace {

// Time constants. An eye gets used to glare sooner than to the dark.
constexpr vec2 adaptation_seconds{0.4f, 1.0f};

constexpr std::size_t histogram_bytes = optics::HISTOGRAM_BINS * sizeof(std::uint32_t);

/// It adapts from `before`, if there is that.
void add_meter(gpu::FrameGraph& graph, const Job& job, gpu::BufferId histograms, gpu::BufferId before,
               gpu::BufferId exposures) {
  graph.section("exposure");
  if (job.exposure) return graph.fill(exposures, std::bit_cast<std::uint32_t>(*job.exposure));
  const bool adapts = before && job.elapsed_seconds;
  const vec2 shares = adapts ? 1.0f - optics::exp(-*job.elapsed_seconds / adaptation_seconds) : vec2(1);
  graph.compute(shaders::meter)
      .read(histograms, adapts ? before : histograms)
      .write(exposures)
      .constants(shares, adapts ? 1.0f : exposure_without_subject(job), std::uint32_t{has_night_vision(job.settings)})
      .groups({static_cast<int>(histograms.bytes / histogram_bytes), 1});
}

}  // namespace

gpu::BufferId make_histograms(gpu::FrameGraph& graph, int views) {
  graph.section("exposure");
  const gpu::BufferId histograms = graph.buffer(histogram_bytes * views);
  graph.fill(histograms);
  return histograms;
}

void add_readings(gpu::FrameGraph& graph, const Subjects& subjects, gpu::BufferId histogram) {
  graph.section("exposure");
  const gpu::ImageId light = subjects.surfaces.light;
  const int stride = optics::meter_stride({light.size.width, light.size.height});
  subjects.compute(graph, shaders::histogram)
      .read("light", light)
      .write(histogram)
      .cover(divide_up(light.size, stride));
}

gpu::BufferId add_still_exposures(gpu::FrameGraph& graph, const Job& job, gpu::BufferId histograms) {
  const gpu::BufferId exposures = graph.buffer(histograms.bytes / histogram_bytes * sizeof(float));
  add_meter(graph, job, histograms, {}, exposures);
  return exposures;
}

gpu::BufferId add_exposure(gpu::FrameGraph& graph, const Job& job, gpu::BufferId histogram) {
  const gpu::BufferId exposure = graph.buffer(sizeof(float));
  add_meter(graph, job, histogram, graph.previous("exposure", exposure), exposure);
  return exposure;
}

}  // namespace rushlight::realtime
