#include "realtime/batch/batch.hpp"

namespace rushlight::realtime {
namespace {

constexpr std::size_t most_side_by_side = 16;

void add_view(const BatchContext& context, std::size_t place, ViewGroup* group) {
  const auto& [graph, sky_filter, scene, batch, all, most_pixels] = context;
  const auto& [job, exposure_from, is_in_sequence] = batch.members[place];
  Outputs outputs(job);
  if (exposure_from != place)
    outputs.borrow_exposure = std::bind_front(&BatchOutputs::shared_exposures, &all, place, 1);
  ViewState& view = is_in_sequence ? scene.views.also(job.shot.view) : *scene.unnumbered;
  add_rounds({graph, sky_filter, scene.world, view, job, 0, outputs, group},
             std::bind_front(&BatchOutputs::submit, &all));
  all.keep_exposures(place, outputs.exposure().part(0, sizeof(float)));
  for (const Outputs::Kept& kept : outputs.kept()) all.keep(place, kept.name, kept.image, kept.channels);
  all.stats.shadow_faces_static += outputs.stats.shadow_faces_static;
  all.stats.shadow_faces_dynamic += outputs.stats.shadow_faces_dynamic;
  all.stats.resolution_scale = std::min(all.stats.resolution_scale, outputs.stats.resolution_scale);
}

bool can_share(const Job& job, const Job& other) {
  return job.projection.is_linear() && other.projection.is_linear() && job.scene.camera_lights.empty() &&
         &job.settings == &other.settings;
}

/// Adds the frames from `first` on that fit one submission, and returns how many those were.
std::size_t add_frames(const BatchContext& context, std::size_t first) {
  const std::vector<Batch::Member>& members = context.batch.members;
  std::size_t end = first + 1;
  for (std::size_t pixels = pixels_of(members[first].job); end < std::min(members.size(), first + most_side_by_side);
       ++end) {
    if ((pixels += pixels_of(members[end].job)) > context.most_pixels) break;
  }
  for (std::size_t place = first; place < end;) {
    const auto drawn = [](const Job& job) { return scaled(job.projection, largest_scale(job)); };
    std::vector cameras{drawn(members[place].job)};
    while (place + cameras.size() < end && can_share(members[place].job, members[place + cameras.size()].job))
      cameras.push_back(drawn(members[place + cameras.size()].job));
    const std::size_t count = cameras.size();
    ViewGroup group(std::move(cameras));
    for (const std::size_t last = place + count; place < last; ++place) {
      // Timed passes take turns anyway, so they may as well share memory.
      if (place > first && !members[place].job.shot.time_passes) context.graph.start_strand();
      add_view(context, place, count > 1 ? &group : nullptr);
    }
    group.finish(context.graph);
  }
  return end - first;
}

}  // namespace

void add_views(const BatchContext& context) {
  const std::vector<Batch::Member>& members = context.batch.members;
  const auto numbered = std::ranges::find_if(members, &Batch::Member::is_in_sequence);
  if (numbered != members.end()) context.scene.views.of(numbered->job.shot.view);
  if (std::ranges::all_of(members, &Batch::Member::is_in_sequence)) {
    context.scene.unnumbered.reset();
  } else if (!context.scene.unnumbered) {
    context.scene.unnumbered = std::make_unique<ViewState>();
  }
  for (std::size_t place = 0; place < members.size();) {
    if (place > 0) context.outputs.submit();
    if (members[place].job.elapsed_seconds) {
      place += add_frames(context, place);
    } else if (const std::size_t cast = add_cast_stills(context, place); cast > 0) {
      place += cast;
    } else {
      add_view(context, place++, nullptr);
    }
  }
}

}  // namespace rushlight::realtime
