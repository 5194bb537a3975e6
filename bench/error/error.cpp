// How far the frames that are timed are from the path tracer's, and how they take a change.
#include "error/changes.hpp"
#include "error/judge.hpp"
#include "error/walk.hpp"

namespace rushlight::bench {
namespace {

/// A scene that moves its own camera is played for as long as `bench street` plays it.
constexpr int frames_of_own_motion = 600, frames_of_walk = frames_per_second;

Case measure_error(const std::string& name, Demo demo, const Options& options) {
  Scene& scene = demo.scene;
  scene.settings().set("particles.count", "0");  // The path tracer has no dust. Bloom comes after `light`.
  const bool walks = options.camera || !camera_moves(demo);
  Playback playback("error/" + name, demo, options, walks ? frames_of_walk : frames_of_own_motion);
  // Flicker and lag take some 600 frames more.
  if (playback.on_software && !options.size) playback.shot.size = {128, 72};
  if (walks) add_walk(demo, camera_of(scene, options), playback.shot.size, playback.last_seconds());
  playback.shot.camera.reset();

  const Frame last = playback.play(Pace::overlapped, Judge::buffers());
  const Judge judge(scene, playback, options);
  judge.add_error(last, "", playback.result);

  Shot still = playback.shot;
  still.buffers = Judge::buffers();
  judge.add_error(playback.renderer.render_still(scene, still), "still_", playback.result);

  add_flicker(scene, playback, last.image("depth"), judge.exposure());
  add_lag(scene, playback, last.image("depth"), judge.exposure());
  playback.time_passes();
  return playback.result;
}

}  // namespace

void error(const Options& options, const Report& report) {
  if (options.model) return report(measure_error(options.model_name, options.model(), options));
  for (const DemoInfo& demo : list_demos()) report(measure_error(demo.name, make_demo(demo.name), options));
}

}  // namespace rushlight::bench
