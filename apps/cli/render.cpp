// rushlight render: a still or a sequence.
#include "render.hpp"

#include "batch.hpp"
#include "checkpoints.hpp"
#include "core/error.hpp"
#include "destination.hpp"
#include "job_digest.hpp"
#include "levels.hpp"
#include "outputs.hpp"
#include "progress.hpp"
#include "render_session.hpp"

namespace rushlight::cli {
namespace {

class Render {
 public:
  Render(const RenderOptions& options, Demo demo, std::function<std::string()> job, const RenderContext& context)
      : options_(options),
        destination_(options, std::move(job)),
        session_(options, std::move(demo), context.renderer),
        checkpoints_(options) {}

  std::vector<FrameStats> run(const std::function<void(double share)>& progress) {
    FrameRange range = options_.frame_range();
    while (range.last >= range.first && is_finished(range.last)) --range.last;
    const double count = range.last - range.first + 1;
    std::optional<Frame> unsaved;
    for (int number = range.first; number <= range.last; ++number) {
      if (InterruptCatcher::caught())
        fail(ErrorCode::file, "interrupted before frame {}; add --resume to go on", number);
      if (number != range.first) session_.pose(number);
      if (!session_.has_history() && is_finished(number)) continue;
      session_.shot.film = checkpoints_.begin(number);
      session_.shot.progress = [&](double share) { progress((number - range.first + share) / count); };
      const Frame frame = session_.draw(/*continues=*/number != range.first);
      if (checkpoints_.cut_short()) save_interrupted(frame, number);
      if (unsaved) save(*unsaved, number - 1);
      // The GPU draws the next frame while this one is written. A traced frame is too costly to keep waiting.
      if (options_.renderer == RendererKind::realtime && number != range.last) {
        unsaved = frame;
      } else {
        save(frame, number);
      }
      session_.shot.progress(1);
    }
    destination_.finish();
    return stats_;
  }

 private:
  bool is_finished(int number) { return !checkpoints_.is_unfinished(number) && destination_.is_finished(number); }

  void save(const Frame& frame, int number) {
    if (session_.has_history() && is_finished(number)) return;
    for (const Output& output : options_.outputs()) destination_.put(number, output, session_.encode(frame, output));
    stats_.push_back(frame.stats());
    checkpoints_.end(number, frame.stats(), session_.scene().settings());
    if (options_.takes_samples()) destination_.remove_partials(number);
  }

  [[noreturn]] void save_interrupted(const Frame& frame, int number) {
    std::filesystem::path partial;
    for (const Output& output : options_.outputs()) {
      const std::filesystem::path file = destination_.put_partial(number, output, session_.encode(frame, output));
      if (partial.empty()) partial = file;
    }
    fail(ErrorCode::file, "interrupted: {} has {} samples a pixel{}",
         partial.empty() ? fmt::format("frame {}", number) : to_utf8(partial), frame.stats().samples,
         checkpoints_.is_unfinished(number) ? "; add --resume to go on" : "");
  }

  const RenderOptions& options_;
  Destination destination_;
  RenderSession session_;
  Checkpoints checkpoints_;
  std::vector<FrameStats> stats_;
};

void render(const RenderOptions& options) {
  if (names_level(options.scene)) return render_level(options);
  check_options(options);
  Progress progress("Rendering");
  const std::vector<FrameStats> stats = render_scene(options, {nullptr, [&](double share) { progress.show(share); }});
  if (!options.stats.empty()) write_text(options.stats, stats_json(stats, options.renderer == RendererKind::realtime));
}

}  // namespace

std::vector<FrameStats> render_scene(const RenderOptions& options, const RenderContext& context,
                                     std::optional<Demo> loaded) {
  if (loaded) return Render(options, std::move(*loaded), {}, context).run(context.progress);
  JobDigest job(options);
  Demo demo = open_job(options, job);
  check_outputs(options, inputs_of(demo.scene, job));
  // A still is never skipped, so nothing need be noted of it.
  std::function<std::string()> digest;
  if (options.frames) digest = [&] { return job.value(); };
  return Render(options, std::move(demo), digest, context).run(context.progress);
}

Command render_command() {
  const auto options = std::make_shared<RenderOptions>();
  const auto scenes = std::make_shared<std::vector<std::string>>();
  std::vector<Argument> arguments = render_arguments(*options);
  Argument& scene = arguments.front();
  scene.help += "; for several, put {name} in the output's name";
  scene.take = take_texts(*scenes);
  scene.repeats = true;
  return {"render", "Renders a still or a sequence, of one scene or of many", arguments, [options, scenes] {
            const RenderOptions given = with_implied_frames(*options);
            scenes->size() == 1 ? render(for_scene(given, scenes->front())) : render_batch(given, *scenes);
          }};
}

}  // namespace rushlight::cli
