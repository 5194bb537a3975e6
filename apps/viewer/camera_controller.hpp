#pragma once

#include "rushlight/picker.hpp"
#include "view/projection.hpp"
#include "widgets.hpp"

namespace rushlight::viewer {

/// A camera and its picture, with the way between the window and the world.
struct Viewport {
  const Scene& scene;
  Picker& picker;
  Area area;
  Camera camera;
  Projection projection;

  std::optional<Pick> pick(vec2 pixel) const { return picker.pick(scene, camera, area.size, {pixel.x, pixel.y}); }
  /// From the area's corner. None behind the camera.
  std::optional<vec2> pixel_of(dvec3 point) const;
  /// The length that one pixel covers at a point.
  double pixel_size_at(dvec3 point) const;
  /// Clipped to the picture.
  void draw_line(dvec3 from, dvec3 to, ImU32 color, float width = 1) const;
};

/// The viewer's camera. It is one of the scene's own, or frames the scene, until it is moved.
class CameraController {
 public:
  Camera camera(const Scene& scene, Size size);
  void frame_all();
  void next_camera(const Scene& scene);
  bool is_first_camera(const Scene& scene) const { return !free_ && own_ == 0u && !scene.cameras().empty(); }
  /// For the status line.
  std::string name(const Scene& scene) const;

  /// Handles the mouse and the keys. `left_is_free` if nothing else is being dragged. Returns whether it moved.
  bool update(const Viewport& viewport, bool left_is_free);

 private:
  /// Leaves the scene's camera, from where that stands.
  void detach(const Viewport& viewport);
  /// The depth of what lies at a pixel, or else the last that was found.
  double depth_at(const Viewport& viewport, vec2 pixel);
  void turn(vec2 angles);

  std::optional<std::size_t> own_ = 0;  ///< Of the scene's cameras.
  std::optional<Camera> framing_;
  Size framed_size_;

  bool free_ = false;
  dvec3 eye_{0};
  vec2 heading_{0};  ///< Yaw and pitch.
  Lens lens_;
  double depth_ = 0;  ///< Of the point that it turns round. It also sets the speed.
  double radius_ = 1;
  bool dragging_ = false, flying_ = false;
};

}  // namespace rushlight::viewer
