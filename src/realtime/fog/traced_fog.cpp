#include "realtime/fog/traced_fog.hpp"

#include "realtime/fog/records.h"
#include "realtime/shadow_rays/shadow_rays.hpp"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

// For each cell in a pass.
constexpr std::uint32_t fog_sun_rays = 4, fog_lamp_rays = 4;
// TAA averages frames, and the filters average cells. A picture that has only one of them, or neither, takes more.
constexpr int fog_passes_without_taa = 4, fog_passes_without_smoothing = 2;
// The widest blur's taps are a picture's height over this apart, and no fewer cells than this.
constexpr int strides_in_picture = 60, least_broad_stride = 4;

/// See sum_fog_samples.comp.
struct SampledFog {
  gpu::ImageId sharp, broad, sums;
};

void add_fog_pass(gpu::FrameGraph& graph, const Surfaces& surfaces, const TracedLights& traced, const Media& fog,
                  gpu::BufferId tiles, const FogPass& pass, const SampledFog& sampled) {
  const Size cells = sampled.sharp.size;
  const std::size_t count = std::size_t{pass.sun_rays + pass.lamp_rays} * cells.width * cells.height;
  const ShadowRays rays(graph, count);
  const gpu::BufferId samples = graph.buffer(count * sizeof(uvec4));
  if (pass.sun_rays > 0) {
    graph.compute(shaders::sample_fog_suns)
        .variant(0, 0, 0, 0, fog.has_volumes)
        .read(fog, traced.lights, surfaces)
        .write(rays, samples)
        .constants(surfaces.view, pass)
        .cover(cells);
  }
  if (pass.lamp_rays > 0) {
    graph.compute(shaders::sample_fog_lamps)
        .variant(traced.world.texture_pools, 0, 0, 0, fog.has_volumes)
        .read(traced.world, traced.lights, traced.tree, fog, tiles, surfaces)
        .write(rays, samples)
        .constants(surfaces.view, pass)
        .cost(nanoseconds_per_ray * pass.lamp_rays)
        .cover(cells);
  }
  if (traced.trees) add_shadow_tracing(graph, traced.world, *traced.trees, rays);
  graph.compute(shaders::sum_fog_samples)
      .variant(0, 0, 0, 0, fog.has_volumes)
      .read(fog, samples, rays.results, surfaces)
      .write(tiles)
      .write("sharp_light", sampled.sharp)
      .write("broad_light", sampled.broad)
      .write("sums", sampled.sums)
      .constants(surfaces.view, pass)
      .cover(cells);
}

SampledFog add_fog_samples(gpu::FrameGraph& graph, const Surfaces& surfaces, const TracedLights& traced,
                           const Media& fog, Size cells, const SettingValues& settings, Timeline timeline) {
  constexpr gpu::Format format = gpu::Format::rgba32f;
  const SampledFog sampled{graph.image(format, cells), graph.image(format, cells), graph.image(format, cells)};
  const gpu::BufferId spans = add_empty_spans(graph, surfaces.light.size);
  graph.compute(shaders::span_fog)
      .variant(0, 0, 0, 0, fog.has_volumes)
      .read(fog, surfaces)
      .write(spans)
      .constants(surfaces.view)
      .cover(cells);
  const int passes = (settings.antialiasing == Antialiasing::taa ? 1 : fog_passes_without_taa) *
                     (is_smoothed(cells) ? 1 : fog_passes_without_smoothing);
  const std::uint32_t divisor = settings.quality == Quality::low ? 2 : 1;
  TileLights(graph, traced.tree, fog, surfaces.view)
      .learn("fog tiles", spans, surfaces.motion.before, timeline, passes, [&](gpu::BufferId tiles, int number) {
        const FogPass pass{.number = static_cast<std::uint32_t>(std::max(number, 0)),
                           .count = static_cast<std::uint32_t>(number < 0 ? 1 : passes),
                           .sun_rays = sun_count(traced.lights) > 0 && number >= 0 ? fog_sun_rays / divisor : 0,
                           .lamp_rays = traced.tree.leaves > 0 ? fog_lamp_rays / divisor : 0,
                           .has_shadows = traced.trees.has_value()};
        add_fog_pass(graph, surfaces, traced, fog, tiles, pass, sampled);
      });
  return sampled;
}

}  // namespace

void add_traced_fog(gpu::FrameGraph& graph, const Surfaces& surfaces, const TracedLights& traced, const Media& fog,
                    const Inscattering& inscattering, const SettingValues& settings, Timeline timeline) {
  constexpr gpu::Format format = gpu::Format::rgba32f;
  const Size cells = inscattering.light.size;
  SampledFog sampled = add_fog_samples(graph, surfaces, traced, fog, cells, settings, timeline);

  const int broad_stride = std::max(cells.height / strides_in_picture, is_smoothed(cells) ? least_broad_stride : 1);
  for (int stride = 1; stride < broad_stride && traced.tree.leaves > 0; stride *= 3) {
    const gpu::ImageId spread = graph.image(format, cells);
    graph.compute(shaders::spread_fog_light)
        .read("light", sampled.broad)
        .write("spread", spread)
        .constants(stride)
        .cover(cells);
    sampled.broad = spread;
  }

  const SampledFog kept{graph.image(format, cells), graph.image(format, cells), graph.image(format, cells)};
  SampledFog past{graph.previous("sharp fog", kept.sharp), graph.previous("broad fog", kept.broad),
                  graph.previous("fog places", kept.sums)};
  const bool has_past = past.sharp && !timeline.starts_afresh;
  if (!has_past) past = sampled;
  graph.compute(shaders::resolve_fog)
      .variant(0, 0, 0, 0, fog.has_volumes)
      .read(fog, surfaces)
      .read("sharp_light", sampled.sharp)
      .read("broad_light", sampled.broad)
      .read("sums", sampled.sums)
      .read("past_sharp", past.sharp)
      .read("past_broad", past.broad)
      .read("past_places", past.sums)
      .write("sharp_history", kept.sharp)
      .write("broad_history", kept.broad)
      .write("place_history", kept.sums)
      .write("inscattered_light", inscattering.light)
      .write("inscattering_moments", inscattering.moments)
      .constants(surfaces.view, surfaces.motion.before, is_smoothed(cells) ? 1 : 0, broad_stride,
                 std::uint32_t{has_past}, std::uint32_t{!timeline.is_still})
      .cover(cells);
}

}  // namespace rushlight::realtime
