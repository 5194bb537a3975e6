#include "realtime/frame.hpp"

#include <bit>

#include "realtime/antialiasing/antialiasing.hpp"
#include "realtime/motion_blur/motion_blur.hpp"
#include "realtime/surfaces/labels.hpp"
#include "view/shutter.hpp"

namespace rushlight::realtime {
namespace {

/// A small picture's passes do not fill a GPU, so a still's rounds run side by side, as far as memory is cheap.
bool has_room_for_round(const gpu::FrameGraph& graph, std::size_t rounds) {
  constexpr std::size_t most_rounds = 8;
  const std::size_t most_bytes = graph.saves_memory() ? 128 << 20 : 512 << 20;
  return rounds < most_rounds && graph.transient_bytes() / rounds * (rounds + 1) <= most_bytes;
}

}  // namespace

std::uint32_t rounds_for(const Job& job) {
  if (job.shutter) return blurred_rounds;
  if (job.elapsed_seconds || job.settings.antialiasing != Antialiasing::taa) return 1;
  // Each of the picture's pixels needs about two samples.
  const std::uint32_t least = std::bit_ceil(static_cast<std::uint32_t>(2 / std::pow(largest_scale(job), 2)));
  return std::max(jitter_cycle >> static_cast<int>(job.settings.quality), std::min(least, jitter_cycle));
}

dvec2 FrameContext::jitter() const {
  if (!has_taa()) return dvec2(0);
  const std::uint32_t tick = view.tick - 1;
  if (is_still()) return jitter_of(tick, std::min(rounds_for(job), jitter_cycle));
  if (!unscaled_job) return jitter_of(tick, jitter_cycle);
  // A drawn pixel has more of the picture's to visit. Each four frames take its quarters in another order, or else what
  // moves by a pixel in a frame would always be sampled at the same points.
  return jitter_of(tick ^ (tick >> 2 & 3), 4 * jitter_cycle);
}

void add_scaled_frame(const FrameContext& frame) {
  Job drawn = frame.job;
  drawn.projection = scaled(frame.job.projection, frame.scale);
  if (drawn.projection.size == frame.job.projection.size) return add_pinhole_frame(frame);
  add_pinhole_frame({frame.graph, frame.sky_filter, frame.world, frame.view, drawn, frame.round, frame.outputs,
                     frame.group, frame.lens, frame.scale, &frame.job});
}

void add_frame(const FrameContext& frame) {
  if (!frame.job.projection.is_linear()) return add_lens_frame(frame);
  frame.view.faces = {};
  add_scaled_frame(frame);
}

void add_rounds(const FrameContext& first, const std::function<void()>& submit) {
  const Job& job = first.job;
  const double scale = first.outputs.stats.resolution_scale = first.view.resolution.next_scale(first.graph, job);
  for (std::uint32_t round = 0, first_waiting = 0; round < rounds_for(job); ++round) {
    first.outputs.is_last_round = round + 1 == rounds_for(job);
    const Job posed = job.shutter ? job.shutter->pose(job, shutter_share_of_round(round)) : job;
    add_frame({first.graph, first.sky_filter, first.world, first.view, posed, round, first.outputs, first.group,
               nullptr, scale});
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
  const Job& job = frame.full_job();
  const Projection& camera = job.projection;
  if (frame.is_still()) ++world.frame;  // What moves between the rounds of a blurred still is no motion.
  add_labels(frame.graph, job,
             {{&camera, 1},
              {frame.is_still() ? &camera : &last_camera, 1},
              world,
              lights,
              [&](dvec3) { return add_trees(frame); }},
             std::bind_front(&Outputs::offer, &frame.outputs));
}

}  // namespace rushlight::realtime
