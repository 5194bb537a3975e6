// rushlight render: a still or a sequence.
#include "checkpoints.hpp"
#include "levels.hpp"
#include "outputs.hpp"
#include "progress.hpp"
#include "shoot.hpp"
#include "video.hpp"

namespace rushlight::cli {
namespace {

void render_3d(const RenderOptions& options) {
  Shoot shoot(options);
  const Checkpoints checkpoints(options);
  std::vector<FrameStats> stats;
  const auto save = [&](const Frame& frame, int number) {
    if (checkpoints.is_finished(number)) return;
    shoot.write(frame, options.output_of(number));
    stats.push_back(frame.stats());
    checkpoints.end(number, frame.stats(), shoot.scene().settings());
  };

  FrameRange range = options.frame_range();
  while (range.last >= range.first && checkpoints.is_finished(range.last)) --range.last;
  const double count = range.last - range.first + 1;
  Progress progress("Rendering");
  std::optional<Frame> unsaved;
  for (int number = range.first; number <= range.last; ++number) {
    if (number != range.first) shoot.pose(number);
    if (!shoot.has_history() && checkpoints.is_finished(number)) continue;
    shoot.shot.film = checkpoints.begin(number);
    shoot.shot.progress = [&](double share) { progress.show((number - range.first + share) / count); };
    const Frame frame = shoot.draw(/*follows_on=*/number != range.first);
    if (unsaved) save(*unsaved, number - 1);
    // The GPU draws the next frame while this one is written. A traced frame is too costly to keep waiting.
    if (options.renderer == RendererKind::realtime && number != range.last) {
      unsaved = frame;
    } else {
      save(frame, number);
    }
    shoot.shot.progress(1);
  }
  if (!options.stats.empty()) write_text(options.stats, stats_json(stats, options.renderer == RendererKind::realtime));
}

void render(const RenderOptions& options) {
  if (names_video(options.output)) return render_video(options, render);
  if (names_level(options.scene)) return render_level(options);
  check_options(options);
  render_3d(options);
}

}  // namespace

Command render_command() {
  const auto options = std::make_shared<RenderOptions>();
  return {"render", "Renders a still or a sequence", render_arguments(*options),
          [options] { render(with_implied_frames(*options)); }};
}

}  // namespace rushlight::cli
