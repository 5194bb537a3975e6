// How far the frames that are timed are from the path tracer's, and how they take a change.
#include "demos/demos.hpp"
#include "error/walk.hpp"
#include "frames.hpp"

namespace rushlight::bench {
namespace {

/// A scene that moves its own camera is played for as long as `bench street` plays it.
constexpr int frames_of_own_motion = 600, frames_of_walk = frames_per_second;

void time_motion(const Report& report, const std::string& name, Demo demo, const Options& options) {
  if (!options.wants(name)) return;
  Scene& scene = demo.scene;
  scene.settings().set("particles.count", "0");  // The path tracer has no dust. Bloom comes after `light`.
  const bool walks = options.camera || !camera_moves(demo);
  Playback playback(name, demo, options, walks ? frames_of_walk : frames_of_own_motion);
  // Flicker and lag take some 600 frames more.
  if (playback.on_software && options.judge_changes && !options.size) playback.shot.size = {128, 72};
  if (walks) add_walk(demo, camera_of(scene, options), playback.shot.size, playback.last_seconds());
  playback.shot.camera.reset();
  report(finish_case(playback, playback.play(Pace::overlapped, buffers_to_finish(options)), options));
}

}  // namespace

void error(const Options& options, const Report& report) {
  Options judged = options;
  judged.judge = judged.judge_changes = true;
  if (options.model) return time_motion(report, "error/" + options.model_name, options.model(), judged);
  for (const DemoInfo& demo : list_demos()) time_motion(report, "error/" + demo.name, make_demo(demo.name), judged);
}

void emitter(const Options& options, const Report& report) {
  Options own_view = options;
  own_view.camera.reset();
  time_motion(report, "emitter", demos::emitter_room(), own_view);
}

}  // namespace rushlight::bench
