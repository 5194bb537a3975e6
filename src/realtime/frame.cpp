#include "realtime/frame.hpp"

#include "realtime/motion_blur/motion_blur.hpp"
#include "realtime/surfaces/labels.hpp"
#include "view/shutter.hpp"

namespace rushlight::realtime {
namespace {

/// A small picture's passes do not fill a GPU, so a still's rounds run side by side, as far as memory is cheap.
bool has_room_for_round(const gpu::FrameGraph& graph, std::size_t rounds) {
  constexpr std::size_t most_rounds = 8, most_bytes = 512 << 20;
  return rounds < most_rounds && graph.transient_bytes() / rounds * (rounds + 1) <= most_bytes;
}

}  // namespace

std::uint32_t rounds_for(const Job& job) {
  if (job.shutter) return blurred_rounds;
  if (job.elapsed_seconds || job.settings.antialiasing != Antialiasing::taa) return 1;
  return jitter_cycle >> static_cast<int>(job.settings.quality);
}

void add_frame(const FrameContext& frame) {
  if (!frame.job.projection.is_linear()) return add_lens_frame(frame);
  frame.view.faces = {};
  add_pinhole_frame(frame);
}

void add_rounds(const FrameContext& first, const std::function<void()>& submit) {
  const Job& job = first.job;
  for (std::uint32_t round = 0, first_waiting = 0; round < rounds_for(job); ++round) {
    first.outputs.is_last_round = round + 1 == rounds_for(job);
    const Job posed = job.shutter ? job.shutter->pose(job, shutter_share_of_round(round)) : job;
    add_frame({first.graph, first.sky_filter, first.world, first.view, posed, round, first.outputs, first.group});
    if (first.outputs.is_last_round) break;
    if (!job.shot.time_passes && has_room_for_round(first.graph, round + 1 - first_waiting)) {
      first.graph.start_strand();
    } else {
      submit();
      first_waiting = round + 1;
    }
  }
}

Trees add_trees(const FrameContext& frame) {
  return frame.world.rays.trees(frame.graph, frame.world.geometry, frame.job.scene, frame.job.projection.origin);
}

void add_wanted_labels(const FrameContext& frame, World world, const Lights& lights, const Projection& last_camera) {
  if (!frame.outputs.is_last_round) return;
  const Projection& camera = frame.job.projection;
  if (frame.is_still()) ++world.frame;  // What moves between the rounds of a blurred still is no motion.
  add_labels(frame.graph, frame.job,
             {{&camera, 1},
              {frame.is_still() ? &camera : &last_camera, 1},
              world,
              lights,
              [&](dvec3) { return add_trees(frame); }},
             std::bind_front(&Outputs::offer, &frame.outputs));
}

}  // namespace rushlight::realtime
