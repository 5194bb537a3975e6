#include "camera_controller.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace rushlight::viewer {
namespace {

/// Flying covers this share of the way to what is ahead each second, so it suits a model of any size.
constexpr double depths_per_second = 0.6;
constexpr double shift_speedup = 4;
/// The share of the way to the surface under the cursor that one notch of the wheel leaves.
constexpr double zoom_per_notch = 0.85;
// Against the scene's radius. The floors let the camera pass through a surface instead of slowing to a stop at it, and
// the ceiling keeps a far backdrop from flinging it away.
constexpr double longest_crossing_seconds = 20, least_zoom_depth = 1.0 / 30, most_zoom_depth = 100;

Rotation rotation_of(vec2 heading) {
  return Rotation::about({0, 1, 0}, heading.x) * Rotation::about({1, 0, 0}, heading.y);
}

/// Right, up and back, from the keys that are held.
dvec3 wanted_motion() {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantCaptureKeyboard || io.KeyCtrl || io.KeySuper) return dvec3(0);
  const auto held = [&](int key, int arrow = 0) { return io.KeysDown[key] || io.KeysDown[arrow] ? 1 : 0; };
  return {held('D', GLFW_KEY_RIGHT) - held('A', GLFW_KEY_LEFT), held('E') - held('Q'),
          held('S', GLFW_KEY_DOWN) - held('W', GLFW_KEY_UP)};
}

}  // namespace

std::optional<vec2> Viewport::pixel_of(dvec3 point) const {
  const dvec3 seen = projection.project(point);
  return seen.z > projection.near_plane ? std::optional(vec2(seen)) : std::nullopt;
}

double Viewport::pixel_size_at(dvec3 point) const {
  return (projection.orthographic ? 1 : projection.project(point).z) / std::abs(projection.focal.y);
}

void Viewport::draw_line(dvec3 from, dvec3 to, ImU32 color, float width) const {
  // How far inside the near plane, and then inside each side of the picture, a point is.
  for (int plane = 0; plane < 5; ++plane) {
    const auto inside = [&](dvec3 point) {
      const dvec3 seen = projection.project(point);
      if (plane == 0) return seen.z - projection.near_plane;
      const int axis = plane % 2;
      return (plane < 3 ? seen[axis] : area.extent()[axis] - seen[axis]) * (projection.orthographic ? 1 : seen.z);
    };
    const double start = inside(from), end = inside(to);
    if (!(start > 0 || end > 0)) return;
    if (start < 0 || end < 0) (start < 0 ? from : to) = glm::mix(from, to, start / (start - end));
  }
  ImGui::GetBackgroundDrawList()->AddLine(to_imgui(area.corner + vec2(projection.project(from))),
                                          to_imgui(area.corner + vec2(projection.project(to))), color, width);
}

Camera CameraController::camera(const Scene& scene, Size size) {
  if (free_) return {to_point(eye_), rotation_of(heading_), lens_};
  if (const std::vector<CameraId> own = scene.cameras(); own_ && *own_ < own.size()) return scene.get(own[*own_]);
  if (!framing_ || framed_size_ != size) framing_ = framing_camera(scene, framed_size_ = size);
  return *framing_;
}

void CameraController::frame_all() {
  *this = {};
  own_.reset();
}

void CameraController::next_camera(const Scene& scene) {
  const std::size_t next = own_ ? *own_ + !free_ : 0;
  *this = {};
  own_ = next < scene.cameras().size() ? next : 0;
}

std::string CameraController::name(const Scene& scene) const {
  const std::vector<CameraId> own = scene.cameras();
  if (free_) return fmt::format("eye {:.4g},{:.4g},{:.4g}", eye_.x, eye_.y, eye_.z);
  if (!own_ || *own_ >= own.size()) return "all in view";
  const std::string& name = scene.get(own[*own_]).name;
  return "camera " + (name.empty() ? std::to_string(*own_) : name);
}

void CameraController::detach(const Viewport& viewport) {
  if (std::exchange(free_, true)) return;
  const Projection& from = viewport.projection;
  const dvec3 forward = from.axes[2];
  // Looking straight up or down, the top of the picture tells the way.
  const dvec3 way = std::abs(forward.y) < 0.999 ? forward : from.axes[1] * forward.y;
  eye_ = from.origin;
  heading_ = {std::atan2(-way.x, -way.z), std::asin(std::clamp(forward.y, -1.0, 1.0))};
  const auto height = static_cast<float>(from.size.height / std::abs(from.focal.y));
  const auto near_plane = static_cast<float>(from.near_plane);
  lens_ = from.orthographic ? Lens(Orthographic{height, near_plane, static_cast<float>(from.far_plane)})
                            : Perspective{2 * std::atan(height / 2), near_plane};
  const Bounds bounds = viewport.scene.bounds().value_or(Bounds{{-1, -1, -1}, {1, 1, 1}});
  radius_ = std::max(glm::distance(to_glm(bounds.min), to_glm(bounds.max)) / 2, 1e-9);
  depth_ = std::max(glm::dot((to_glm(bounds.min) + to_glm(bounds.max)) / 2.0 - eye_, forward), radius_ / 4);
}

double CameraController::depth_at(const Viewport& viewport, vec2 pixel) {
  const std::optional<Pick> pick = viewport.pick(pixel);
  return pick ? std::max(viewport.projection.project(to_glm(pick->position)).z, radius_ * 1e-4) : depth_;
}

void CameraController::turn(vec2 angles) {
  heading_ = {heading_.x - angles.x, std::clamp(heading_.y - angles.y, -pi / 2, pi / 2)};
}

bool CameraController::update(const Viewport& viewport, bool left_is_free) {
  const ImGuiIO& io = ImGui::GetIO();
  const bool left = left_is_free && ImGui::IsMouseDragging(ImGuiMouseButton_Left);
  const bool middle = io.MouseDown[ImGuiMouseButton_Middle], right = io.MouseDown[ImGuiMouseButton_Right];
  const bool held = !io.WantCaptureMouse && (left || middle || right);
  const vec2 drag = held ? from_imgui(io.MouseDelta) : vec2(0);
  const float wheel = viewport.area.is_hovered() ? io.MouseWheel : 0;
  const dvec3 motion = wanted_motion();
  dragging_ &= held;
  flying_ &= motion != dvec3(0);
  if (drag == vec2(0) && wheel == 0 && motion == dvec3(0)) return false;

  detach(viewport);
  if ((drag != vec2(0) && !std::exchange(dragging_, true)) || (motion != dvec3(0) && !std::exchange(flying_, true)))
    depth_ = depth_at(viewport, viewport.area.extent() / 2.0f);
  const auto axes = [&] { return to_matrix(rotation_of(heading_)); };
  const vec2 angles = drag * (pi / viewport.area.extent().y);
  if (right) {
    turn(angles / 2.0f);
  } else if (middle || io.KeyShift) {
    eye_ += axes() * dvec3(-drag.x, drag.y, 0) * viewport.pixel_size_at(eye_ - axes()[2] * depth_);
  } else {
    const dvec3 pivot = eye_ - axes()[2] * depth_;
    turn(angles);
    eye_ = pivot + axes()[2] * depth_;
  }

  const double speed = std::clamp(depth_ * depths_per_second, radius_ / longest_crossing_seconds, radius_) *
                       (io.KeyShift ? shift_speedup : 1) * io.DeltaTime;
  eye_ += (axes() * dvec3(motion.x, 0, motion.z) + dvec3(0, motion.y, 0)) * speed;
  const double share = 1 - std::pow(zoom_per_notch, wheel);
  if (auto* lens = std::get_if<Orthographic>(&lens_)) {
    lens->height = std::clamp(lens->height * static_cast<float>(1 - share), 1e-9f, 1e9f);
  } else if (wheel != 0) {
    // Towards what is under the cursor, and in the end through it.
    const double step = share * std::clamp(depth_at(viewport, viewport.area.cursor()), radius_ * least_zoom_depth,
                                           radius_ * most_zoom_depth);
    eye_ += viewport.projection.ray_through(viewport.area.cursor()).direction * step;
    depth_ = std::max(depth_ - step, radius_ * least_zoom_depth);
  }
  return true;
}

}  // namespace rushlight::viewer
