#pragma once

#include "camera_controller.hpp"
#include "history.hpp"

namespace rushlight::viewer {

/// Where a light is in the world. A directional one has no position, and one on the camera neither of them.
struct LightPose {
  std::optional<dvec3> position, direction;
};
LightPose pose_of(const Scene& scene, const Light& light);
/// Its range, cone or shape, as lines.
void draw_light_volume(const Viewport& viewport, const Light& light, ImU32 color);

/// Selects and changes a 3D scene's lights and objects.
class Editor {
 public:
  /// `edit` gives leave to change the scene.
  Editor(const Scene& scene, const std::function<Scene&()>& edit, History& history)
      : scene_(scene), edit_(edit), history_(history), lights_(scene, edit, history) {}

  /// Returns whether it has taken the left button.
  bool handle_mouse(const Viewport& viewport);
  void draw_marks(const Viewport& viewport) const;
  void draw_panel();

  /// Near the surface under the cursor, and bright enough to show against the light that is in view.
  void add_light(const Viewport& viewport, Light light, const Image* light_in_view);
  void toggle_flashlight(const Viewport& viewport, const Image* light_in_view);
  bool has_flashlight() const { return flashlight().has_value(); }
  void aim_light(const Viewport& viewport);
  void delete_light();
  void select_next_light();
  LightId selected_id() const { return light_ ? lights_.id(*light_) : LightId{}; }
  void select_nothing() { select(std::nullopt, {}); }

  bool shows_volumes = false;

 private:
  /// What a drag holds: an arrow along an axis, or with none the middle.
  struct GizmoDrag {
    std::optional<int> axis;
    dvec3 start;
    vec2 start_pixel;
    double arrow_length;
  };

  struct Mark {
    std::size_t light;
    vec2 pixel;
    double distance;
  };

  /// The selected light, and the nearest of those in view.
  std::vector<Mark> marks(const Viewport& viewport) const;
  void select(std::optional<std::size_t> light, ObjectId object);
  std::optional<std::size_t> selected_light() const { return light_ && lights_.id(*light_) ? light_ : std::nullopt; }
  std::optional<std::size_t> flashlight() const;
  /// Where the selection is held.
  std::optional<dvec3> handle() const;
  std::optional<GizmoDrag> drag_at_cursor(const Viewport& viewport) const;
  std::optional<std::size_t> light_at_cursor(const Viewport& viewport) const;
  void select_surface(const Viewport& viewport);
  void move_by(dvec3 step);
  /// A change of `cast_shadows` goes to all below it too.
  void change_object(const Object& changed);
  void draw_light_fields(std::size_t number);
  void draw_object_fields();

  const Scene& scene_;
  std::function<Scene&()> edit_;
  History& history_;
  LightEdits<Scene, Light> lights_;
  std::optional<std::size_t> light_;
  ObjectId object_;
  TextureId lens_;
  dvec3 held_at_{0};  ///< In the object's own space.
  std::optional<GizmoDrag> drag_;
  bool may_be_click_ = false;
};

}  // namespace rushlight::viewer
