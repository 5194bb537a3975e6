#include "realtime/buffers.hpp"
#include "realtime/exposure/exposure.hpp"
#include "realtime/post_processing.hpp"

namespace rushlight::realtime {
namespace {

void add_face(const FrameContext& frame, const LensFaces::Face& face, ViewGroup* group, LensPicture& picture) {
  const Job& job = frame.job;
  std::unique_ptr<ViewState>& view = frame.view.faces[face.number];
  if (!view) view = std::make_unique<ViewState>();
  if (!frame.is_still()) view->seconds = frame.view.seconds - *job.elapsed_seconds;
  Shot shot = job.shot;
  shot.buffers.clear();
  // The light tree knows a view by its number.
  shot.view ^= (face.number + 1u) << 29;
  const Job own{job.scene,           shot,         job.settings, face.pinhole,     job.environment, job.exposure,
                job.elapsed_seconds, std::nullopt, job.shutter,  job.shutter_share};
  Outputs outputs(own);
  outputs.is_last_round = frame.outputs.is_last_round;
  outputs.stats = frame.outputs.stats;
  add_scaled_frame(
      {frame.graph, frame.sky_filter, frame.world, *view, own, frame.round, outputs, group, &picture, frame.scale});
  frame.outputs.stats = outputs.stats;
}

}  // namespace

void add_lens_frame(const FrameContext& frame) {
  const auto& [graph, sky_filter, world_state, view, job, round, outputs, no_group, no_lens, scale, no_unscaled_job] =
      frame;
  view.seconds = frame.is_still() ? job.scene.time : view.seconds + *job.elapsed_seconds;
  const Projection last_camera = std::exchange(view.last_projection, job.projection).value_or(job.projection);
  const std::vector<LensFaces::Face> faces = view.lens.of(job.projection);
  std::vector<Projection> pinholes;
  for (const LensFaces::Face& face : faces) pinholes.push_back(scaled(face.pinhole, largest_scale(job)));
  for (int number = 0; number < LensFaces::most; ++number) {
    if (std::ranges::count(faces, number, &LensFaces::Face::number) == 0) view.faces[number].reset();
  }
  // The maps would miss what changes from now on.
  view.shadows.clear();

  LensPicture picture{job.projection, faces.size() > 1 || faces.front().number > 0, {}, {}, make_histograms(graph)};
  ViewGroup group(std::move(pinholes));
  const bool shares = !frame.is_still() && job.scene.camera_lights.empty();
  for (const LensFaces::Face& face : faces) add_face(frame, face, shares ? &group : nullptr, picture);
  group.finish(graph);

  graph.start_view(view.history);
  if (!outputs.is_last_round) return;
  view.cursor.is_in_hurry = !frame.is_still();
  const World world = world_state.geometry.update(graph, job.scene, view.cursor, frame.starts_afresh());
  const Sky sky = sky_filter.update(graph, job.environment, job.settings.shadows);
  add_picture(frame, world, sky, picture.light, picture.unlit,
              outputs.settle_exposure(add_exposure(graph, job, picture.histogram)));
  add_wanted_labels(frame, world, world_state.lights.update(graph, job), last_camera);
  add_blank_buffers(graph, job.projection.size, outputs);
}

}  // namespace rushlight::realtime
