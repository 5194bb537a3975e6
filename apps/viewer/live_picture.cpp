#include <cmath>

#include "history.hpp"
#include "pictures.hpp"
#include "scene/own_light.hpp"

namespace rushlight::viewer {
namespace {

/// How long things must rest before the picture settles.
constexpr double rest_seconds = 0.25;
/// On a software driver: the time that a frame aims at while things change, and the most that one may take for a still,
/// which is many frames in one, not to block the window.
constexpr double moving_ms = 70, still_ms = 60;
/// A frame must be this much too slow before the picture shrinks, or its size would flicker.
constexpr double hysteresis = 1.3;
/// Nor does it spend much more than this on the frames that stand in for a still.
constexpr double settling_ms = 1500;
constexpr int largest_divisor = 8, settling_frames = 8;

}  // namespace

void LivePicture::restart() {
  changed_ = true;
  frame.reset();
  running_is_read_ = false;
}

void LivePicture::collect_last_frame() {
  if (!running_) return;
  const Frame last = *std::exchange(running_, {});
  stats = last.stats();
  if (running_is_read_) frame = last;
  if (running_still_) return;
  timings.add(stats.passes);
  if (!running_reduced_) return;
  const double ms = stats.gpu_ms + stats.cpu_ms, growth = std::pow(divisor_ / std::max(divisor_ - 1.0, 1.0), 2);
  divisor_ = std::clamp(divisor_ + (ms > moving_ms * hysteresis ? 1
                                    : ms * growth < moving_ms   ? -1
                                                                : 0),
                        1, largest_divisor);
}

bool LivePicture::advance(const Scene& scene, const Shot& wanted) {
  const bool finishes = running_ && running_is_read_;
  collect_last_frame();
  const bool moving = std::exchange(changed_, false);
  if (moving) {
    changed_at_ = glfwGetTime();
    frames_to_settle_ = settling_frames;
  }
  // Where a whole frame is slow, it waits for the hands to rest too, or the panels would lag.
  const double rests_from = std::max(changed_at_, software_ ? window_.last_input() : 0) + rest_seconds;
  const bool settles = !moving && glfwGetTime() >= rests_from;
  if (!moving && (frames_to_settle_ == 0 || (software_ && !settles))) return finishes;

  const bool knows_cost = frames_to_settle_ < settling_frames;
  // A still draws every shadow, which would hide those that the last change drew.
  const bool is_last = settles && !shows_redrawn && (!software_ || (knows_cost && stats.gpu_ms < still_ms));
  // Only a still turns the studio on or off.
  const bool lit = lights_itself(SceneData::of(scene)),
             studio_changes = std::exchange(lit_itself_, lit) != lit && started_;
  running_still_ = is_last || studio_changes || (!started_ && !software_);
  started_ = true;
  if (knows_cost && stats.gpu_ms * (settling_frames - frames_to_settle_) > settling_ms) frames_to_settle_ = 1;
  running_reduced_ = software_ && !settles;
  if (settles) frames_to_settle_ = is_last ? 0 : frames_to_settle_ - 1;

  // The picture goes straight into the window's image. Other buffers are given their colours on the CPU.
  Shot shot = wanted;
  shot.time_passes = true;
  const std::string buffer = shot.buffers.front();
  std::vector<vulkan::Target> targets;
  const bool is_direct = buffer == "picture";
  if (is_direct) targets.push_back(picture.target(shot.size));
  running_is_read_ = settles || !is_direct;
  if (!settles) shot.buffers.resize(is_direct ? 0 : 1);
  if (shows_redrawn) targets.emplace_back(redrawn.target(shot.size)).buffer = "shadow.redrawn";
  if (running_reduced_) shot.size = {std::max(shot.size.width / divisor_, 1), std::max(shot.size.height / divisor_, 1)};
  const float elapsed = settles ? 1 : ImGui::GetIO().DeltaTime;
  const bool rendered = attempt([&] {
    running_ = running_still_ ? renderer_.render_still(scene, shot, targets)
                              : renderer_.render_frame(scene, shot, targets, elapsed);
    if (!is_direct) picture.set(running_->picture(buffer));
  });
  if (!rendered) frames_to_settle_ = 0;
  return finishes;
}

Frame LivePicture::still(const Scene& scene, const Shot& shot) {
  return renderer_.render_still(scene, shot, {});
}

std::string LivePicture::status() const {
  if (running_reduced_ && divisor_ > 1) return fmt::format("1/{} size, {:.0f} ms", divisor_, stats.gpu_ms);
  return is_busy() ? fmt::format("{:.1f} ms", stats.gpu_ms) : "settled";
}

}  // namespace rushlight::viewer
