#include "realtime/shadows/light_split.hpp"

#include <algorithm>

#include "shaders/realtime.hpp"
#include "view/light_source.hpp"

namespace rushlight::realtime {
namespace {

gpu::BufferId upload_suns(gpu::FrameGraph& graph, const std::vector<Sun>& suns) {
  return graph.upload(gpu::with_header(static_cast<std::uint32_t>(suns.size()), suns));
}

gpu::BufferId copy_of(gpu::FrameGraph& graph, gpu::BufferId source) {
  const gpu::BufferId copy = graph.buffer(source.bytes);
  graph.copy(source, copy);
  return copy;
}

void split_lamps(gpu::FrameGraph& graph, const Job& job, const std::vector<LightShare>& shares, LightSplit& split) {
  std::vector<std::uint32_t> areas;
  for (const LightShare& lamp : shares) {
    if (split.traced.has_areas() && job.scene.lights.at(lamp.slot)->world.kind >= LightKind::sphere)
      areas.push_back(static_cast<std::uint32_t>(split.clustered_slots.size()));
    split.clustered_slots.push_back(lamp.slot);
  }

  Lights& clustered = split.clustered;
  clustered.slots = static_cast<std::uint32_t>(shares.size());
  clustered.lamps = graph.buffer(shares.size() * sizeof(Lamp));
  clustered.placed = graph.buffer(shares.size() * sizeof(PlacedLamp));
  clustered.bounds = graph.buffer(shares.size() * sizeof(vec4));
  clustered.areas = graph.upload(gpu::bytes_of(areas));
  if (shares.empty()) return;
  split.traced.placed = copy_of(graph, split.traced.placed);
  graph.compute(shaders::split_lamps)
      .read(graph.stage(gpu::bytes_of(shares)), split.traced.lamps, split.traced.bounds)
      .write(split.traced.placed, clustered.lamps, clustered.placed, clustered.bounds)
      .constants(clustered.slots)
      .cover(clustered.slots);
}

void split_suns(gpu::FrameGraph& graph, const Job& job, const std::vector<LightShare>& shares, LightSplit& split) {
  std::vector<Sun> suns;
  for (const LightShare& sun : shares) {
    suns.push_back({to_light_source(job.environment.through_air(job.scene.lights.at(sun.slot)->world)), sun.maps});
    suns.back().source.strength *= job.settings.light_scale * sun.share;
  }
  split.clustered.suns = upload_suns(graph, suns);
  if (shares.empty()) return;

  const gpu::BufferId all = split.traced.suns;
  const auto left = sun_count(split.traced) - std::ranges::count(shares, 1.0f, &LightShare::share);
  split.traced.suns = left == 0 ? upload_suns(graph, {}) : graph.buffer(sizeof(std::uint32_t) + left * sizeof(Sun));
  if (left == 0) return;
  graph.compute(shaders::split_suns)
      .read(graph.upload(gpu::bytes_of(shares)), all)
      .write(split.traced.suns)
      .constants(static_cast<std::uint32_t>(shares.size()))
      .cover(1);
}

}  // namespace

LightSplit add_light_split(gpu::FrameGraph& graph, const Job& job, const Lights& lights, const Shadows& shadows) {
  graph.section("clusters");
  LightSplit split{.clustered = lights, .traced = lights, .traces_lamps = shadows.leaves_lamps_to_rays};
  if (job.settings.shadows) {
    split_lamps(graph, job, shadows.clustered_lamps, split);
    split_suns(graph, job, shadows.clustered_suns, split);
  } else {
    split.traced.placed = graph.buffer(lights.placed.bytes);
    split.traced.suns = upload_suns(graph, {});
    if (lights.slots > 0) graph.fill(split.traced.placed);
  }
  split.traces_suns = sun_count(split.traced) > 0;
  return split;
}

}  // namespace rushlight::realtime
