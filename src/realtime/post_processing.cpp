#include "realtime/post_processing.hpp"

#include "realtime/antialiasing/antialiasing.hpp"
#include "realtime/backdrop/backdrop.hpp"
#include "realtime/bloom/bloom.hpp"
#include "realtime/depth_of_field/depth_of_field.hpp"
#include "realtime/dust/dust.hpp"
#include "realtime/exposure/exposure.hpp"
#include "realtime/motion_blur/motion_blur.hpp"
#include "realtime/tone_mapping/tone_mapping.hpp"
#include "realtime/upscaling/upscaling.hpp"

namespace rushlight::realtime {
namespace {

/// The result has the picture's size, but in the early rounds of a still without TAA.
gpu::ImageId add_antialiasing(const FrameContext& frame, const Subjects& subjects, const HistoryNames& names,
                              gpu::ImageId light, const Relighting& relighting, gpu::BufferId exposure) {
  gpu::FrameGraph& graph = frame.graph;
  const Upscaling upscaling{frame.full_job().projection.size, frame.jitter()};
  if (!frame.has_taa()) {
    if (rounds_for(frame.job) > 1) light = add_accumulation(graph, names.light, light, frame.round);
    if (!frame.outputs.is_last_round) return light;
    if (frame.job.settings.antialiasing == Antialiasing::fxaa) light = add_fxaa(graph, light, exposure);
    return add_enlarged(graph, light, upscaling.size);
  }
  if (!frame.is_still()) {
    const TemporalInputs inputs{subjects.world, subjects.surfaces.motion, light, relighting, exposure};
    return frame.unscaled_job ? add_temporal_upscaling(graph, names, upscaling, inputs)
                              : add_taa(graph, names.light, inputs);
  }
  if (frame.outputs.is_last_round) keep_motion(graph, subjects.surfaces.motion);
  if (!frame.unscaled_job) return add_accumulation(graph, names.light, light, frame.round);
  return add_upscaled_accumulation(graph, names, upscaling, light, frame.round,
                                   std::min(rounds_for(frame.job), jitter_cycle));
}

gpu::BufferId add_own_exposure(const FrameContext& frame, const Subjects& subjects) {
  const gpu::BufferId histogram = make_histograms(frame.graph);
  if (!frame.job.exposure) {
    add_readings(frame.graph, subjects, histogram);
    if (frame.lens) add_readings(frame.graph, subjects, frame.lens->histogram);
  }
  return frame.outputs.settle_exposure(add_exposure(frame.graph, frame.job, histogram));
}

/// What the aperture and the shutter do to it.
gpu::ImageId add_blur(const FrameContext& frame, const Surfaces& surfaces, gpu::ImageId light) {
  gpu::FrameGraph& graph = frame.graph;
  const Job& job = frame.full_job();
  if (job.projection.aperture_radius > 0) {
    const bool by_distance = frame.lens && optics::is_wide(frame.lens->camera.distortion);
    const gpu::ImageId depths = add_enlarged_nearest(graph, surfaces.depths, light.size);
    light = add_depth_of_field(graph, job.projection, by_distance, depths, light);
  }
  if (job.shutter_share > 0) {
    const gpu::ImageId motions = add_enlarged_nearest(graph, surfaces.motion.vectors, light.size);
    const float enlargement = static_cast<float>(light.size.height) / static_cast<float>(surfaces.depths.size.height);
    light = add_motion_blur(graph, light, add_streaks(graph, motions, job.shutter_share * enlargement));
  }
  return light;
}

void add_to_lens(const FrameContext& frame, gpu::ImageId face_light, gpu::ImageId& light) {
  if (!light) frame.graph.clear(light = frame.graph.image(gpu::Format::rgba32f, frame.lens->camera.size));
  add_resampled(frame.graph, frame.lens->camera, frame.full_job().projection, frame.lens->is_cube, face_light, light);
}

}  // namespace

void add_post_processing(const FrameContext& frame, const Subjects& subjects, const DirectLighting& direct,
                         const Relighting& relighting, const std::optional<ReadyBillboards>& billboards) {
  gpu::FrameGraph& graph = frame.graph;
  Outputs& outputs = frame.outputs;
  const gpu::BufferId exposure = outputs.is_last_round ? add_own_exposure(frame, subjects) : gpu::BufferId{};
  gpu::ImageId unlit = subjects.world.has(UNLIT) ? add_unlit_split(graph, subjects) : gpu::ImageId{};
  gpu::ImageId light =
      add_antialiasing(frame, subjects, {"light", "light weights"}, subjects.surfaces.light, relighting, exposure);
  if (unlit)
    unlit = add_antialiasing(frame, subjects, {"unlit", "unlit weights"}, unlit, {},
                             graph.upload(gpu::bytes_of(std::vector{1.0f})));
  if (!outputs.is_last_round) return;
  light = add_blur(frame, subjects.surfaces, light);
  if (unlit) unlit = add_blur(frame, subjects.surfaces, unlit);
  if (billboards) add_billboards(graph, *billboards, subjects, light, unlit);
  if (frame.job.settings.particle_count > 0) {
    const gpu::BufferId motes = add_motes(graph, frame.job, subjects.surfaces, direct, exposure, frame.view.seconds);
    const Size drawn = frame.job.projection.size;
    if (outputs.wants("dust")) outputs.offer("dust", add_dust(graph, motes, exposure, {}, drawn), 4);
    light = add_dust(graph, motes, exposure, light, drawn);
  }
  if (!frame.lens) return add_picture(frame.at_full_size(), subjects.world, subjects.sky, light, unlit, exposure);
  add_to_lens(frame, light, frame.lens->light);
  if (unlit) add_to_lens(frame, unlit, frame.lens->unlit);
}

void add_picture(const FrameContext& frame, const World& world, const Sky& sky, gpu::ImageId light, gpu::ImageId unlit,
                 gpu::BufferId exposure) {
  gpu::FrameGraph& graph = frame.graph;
  const Job& job = frame.job;
  Outputs& outputs = frame.outputs;
  std::optional<DeviceMattes> mattes;
  if (outputs.wants("picture") || outputs.wants("light"))
    mattes = add_backdrop(graph, job, world, sky, [&] { return add_trees(frame); });
  if (outputs.wants("light")) {
    const gpu::ImageId joined = unlit ? add_unlit_join(graph, light, unlit) : light;
    outputs.offer("light", mattes ? add_ground(graph, joined, *mattes) : joined, 4);
  }
  const gpu::ImageId bloom = job.settings.bloom ? add_bloom(graph, light) : gpu::ImageId{};
  if (bloom) outputs.offer("bloom", bloom, 4);
  outputs.offer("picture", add_tone_mapping(graph, light, unlit, bloom, exposure, mattes, job.settings), 4);
}

}  // namespace rushlight::realtime
