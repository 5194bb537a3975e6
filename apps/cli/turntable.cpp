#include "turntable.hpp"

#include <algorithm>
#include <numbers>

#include "scene/outline.hpp"
#include "view/environment.hpp"
#include "view/framing.hpp"

namespace rushlight::cli {
namespace {

/// The moments of a turn at which the scene is measured.
constexpr int probes = 8;
constexpr double framed_elevation = 0.3, framed_margin = 1.03;

/// An eye that sees all of the ball about `target` that holds the box.
dvec3 framing_eye(const Aabb& box, dvec3 target, double fov_degrees, Size size, const FramingOptions& options) {
  const double radius = glm::length(glm::abs(box.center() - target) + box.half_size());
  const double slope = std::tan(fov_degrees * std::numbers::pi / 360) * std::min(1.0 * size.width / size.height, 1.0);
  const double distance = (radius > 0 ? radius : 1) * (options.margin ? 1 : framed_margin) /
                          std::sin(std::atan(slope * (1 - 2 * options.margin.value_or(0))));
  const double azimuth = options.azimuth.value_or(0), elevation = options.elevation.value_or(framed_elevation);
  const dvec3 to_eye(std::sin(azimuth) * std::cos(elevation), std::sin(elevation),
                     std::cos(azimuth) * std::cos(elevation));
  return target + options.upright * to_eye * distance;
}

}  // namespace

Turntable::Turntable(Demo& demo, const RenderOptions& options, Size size)
    : period_(options.frames_in_a_turn() / options.frames_per_second()) {
  Outline outline(axis_directions());
  for_each_moment(SceneData::of(demo.scene), [&](const SceneData& posed) { outline.add(posed); });
  for (int probe = probes - 1; probe >= 0; --probe) {
    go_to(demo, period_ * probe / probes);
    outline.add(SceneData::of(demo.scene));
  }
  const Aabb box = outline.points().empty() ? Aabb{dvec3(0), dvec3(0)} : outline.bounds();
  const FramingOptions framing(demo.scene);
  up_ = framing.upright[1];
  CameraChoice choice = options.view;
  target_ = choice.target ? to_glm(*choice.target) : box.center();
  choice.target = to_point(target_);
  if (!choice.eye && !find_camera(demo.scene, choice.camera)) {
    choice.fov_degrees = choice.fov_degrees.value_or(framed_fov_degrees);
    choice.eye = to_point(framing_eye(box, target_, *choice.fov_degrees, size, framing));
  }
  start_ = choose_camera(demo.scene, choice, size);
}

Camera Turntable::at(double time) const {
  const double angle = 2 * std::numbers::pi * glm::fract(time / period_), sine = std::sin(angle),
               cosine = std::cos(angle);
  const dvec3 arm = to_glm(start_.position) - target_;
  const dvec3 along = up_ * glm::dot(arm, up_);
  const dvec3 turned = along + (arm - along) * cosine + glm::cross(up_, arm) * sine;
  Camera camera = start_;
  camera.position = to_point(target_ + turned);
  camera.rotation = Rotation::about(to_vec3(up_), static_cast<float>(angle)) * start_.rotation;
  camera.parent = {};
  return camera;
}

void Turntable::fix_exposure(Scene& scene, const RenderOptions& options, Size size, Renderer& renderer) const {
  const SettingValues settings = values_of(scene.settings());
  if (settings.exposure_ev100 || EnvironmentSource().choose(SceneData::of(scene), settings).exposure) return;
  constexpr int longest_side = 96, samples = 16;
  const int shrink = std::max({size.width / longest_side, size.height / longest_side, 1});
  Shot shot{.size = {std::max(size.width / shrink, 1), std::max(size.height / shrink, 1)},
            .samples = samples,
            .bounces = options.bounces,
            .threads = options.threads.value_or(0)};
  // A limit would make the exposure depend on the clock.
  const std::string time_limit = scene.settings().get("limit.seconds");
  scene.settings().set("limit.seconds", 0.0);
  double stops = 0;
  for (int probe = 0; probe < probes; ++probe) {
    shot.camera = at(period_ * probe / probes);
    stops += renderer.render_still(scene, shot).stats().exposure / probes;
  }
  scene.settings().set("limit.seconds", time_limit);
  scene.settings().set("exposure", std::clamp(stops, -40.0, 40.0));
}

}  // namespace rushlight::cli
