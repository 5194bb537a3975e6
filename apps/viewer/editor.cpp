// Selecting in the picture, and dragging what is selected.
#include "editor.hpp"

#include <algorithm>

#include "view/develop.hpp"

namespace rushlight::viewer {
namespace {

dvec3 unit(int axis) {
  return {axis == 0, axis == 1, axis == 2};
}

Affine space_of(const Scene& scene, ObjectId object) {
  return object ? to_affine(scene.world_matrix(object)) : Affine{};
}

// In radii of a handle: an arrow is long enough to grab clear of the middle, and is easier to miss than the middle.
constexpr double arrow_radii = 6;
constexpr float arrow_reach_radii = 0.6f;
/// A new light stands this share of the way to the surface under the cursor: near enough to show where it is.
constexpr double new_light_depth_share = 0.75;
/// Unless that surface is within this many near planes, which would clip the light's mark.
constexpr double least_depth_in_near_planes = 20;

double arrow_length(const Viewport& viewport, dvec3 at) {
  return viewport.pixel_size_at(at) * handle_radius() * arrow_radii;
}

/// The illuminance that doubles the light on a grey surface in view, or thereabouts.
float noticeable_lux(const Image* light_in_view) {
  constexpr float dimmest = 1e-2f, brightest = 1e7f;  // For a view that is black, or is all lamp.
  constexpr float lit_room = 100;
  return light_in_view ? std::clamp(2 / meter(*light_in_view), dimmest, brightest) : lit_room;
}

}  // namespace

LightPose pose_of(const Scene& scene, const Light& light) {
  return std::visit(
      [&](const auto& any) {
        LightPose pose;
        if constexpr (requires { any.on_camera; }) {
          if (any.on_camera) return pose;
        }
        const Affine space = space_of(scene, any.parent);
        if constexpr (requires { any.position; }) pose.position = space * to_glm(any.position);
        if constexpr (requires { any.direction; })
          pose.direction = glm::normalize(space.linear * dvec3(to_glm(any.direction)));
        return pose;
      },
      light);
}

void Editor::select(std::optional<std::size_t> light, ObjectId object) {
  light_ = light;
  object_ = object;
  drag_.reset();
}

void Editor::select_next_light() {
  for (std::size_t step = 0; step < lights_.size(); ++step) {
    const std::size_t number = ((light_ ? *light_ + 1 : 0) + step) % lights_.size();
    if (lights_.id(number)) return select(number, {});
  }
}

std::optional<dvec3> Editor::handle() const {
  if (object_) return space_of(scene_, object_) * held_at_;
  return selected_light() ? pose_of(scene_, lights_[*light_]).position : std::nullopt;
}

std::optional<Editor::GizmoDrag> Editor::drag_at_cursor(const Viewport& viewport) const {
  const std::optional<dvec3> at = handle();
  const std::optional<vec2> middle = at ? viewport.pixel_of(*at) : std::nullopt;
  if (!middle) return std::nullopt;
  GizmoDrag drag{std::nullopt, *at, viewport.area.cursor(), arrow_length(viewport, *at)};
  if (glm::distance(*middle, drag.start_pixel) < handle_radius()) return drag;
  for (int axis = 0; axis < 3; ++axis) {
    const vec2 arrow = viewport.pixel_of(*at + unit(axis) * drag.arrow_length).value_or(*middle) - *middle;
    if (glm::length(arrow) < handle_radius()) continue;
    const float along = std::clamp(glm::dot(drag.start_pixel - *middle, arrow) / glm::dot(arrow, arrow), 0.0f, 1.0f);
    if (glm::distance(*middle + arrow * along, drag.start_pixel) < handle_radius() * arrow_reach_radii)
      drag.axis = axis;
  }
  return drag.axis ? std::optional(drag) : std::nullopt;
}

std::vector<Editor::Mark> Editor::marks(const Viewport& viewport) const {
  // More would hide the picture.
  const std::size_t most = shows_volumes ? 64 : 12;
  std::vector<Mark> found;
  for (std::size_t number = 0; number < lights_.size(); ++number) {
    const std::optional<dvec3> position = lights_.id(number) ? pose_of(scene_, lights_[number]).position : std::nullopt;
    const std::optional<vec2> pixel = position ? viewport.pixel_of(*position) : std::nullopt;
    if (!pixel || (number != light_ && *pixel != glm::clamp(*pixel, vec2(0), viewport.area.extent()))) continue;
    found.push_back({number, *pixel, number == light_ ? 0 : glm::distance(*position, viewport.projection.origin)});
  }
  std::ranges::sort(found, {}, &Mark::distance);
  found.resize(std::min(found.size(), most));
  return found;
}

std::optional<std::size_t> Editor::light_at_cursor(const Viewport& viewport) const {
  for (const Mark& mark : marks(viewport)) {
    if (glm::distance(mark.pixel, viewport.area.cursor()) < handle_radius()) return mark.light;
  }
  return std::nullopt;
}

void Editor::select_surface(const Viewport& viewport) {
  const std::optional<Pick> pick = viewport.pick(viewport.area.cursor());
  ObjectId chosen = pick ? pick->object : ObjectId{};
  // A part with no name of its own belongs to what it hangs from, and the nodes of an animated model to their clips.
  while (chosen && scene_.get(chosen).parent && scene_.get(chosen).name.empty() && scene_.get(chosen).id == 0)
    chosen = scene_.get(chosen).parent;
  const std::vector<ObjectId> copies = scene_.copies();
  for (ObjectId above = chosen; above; above = scene_.get(above).parent) {
    if (std::ranges::count(copies, above) == 0) continue;
    if (!scene_.clips(scene_.model_of(above)).empty()) chosen = above;
    break;
  }
  select(std::nullopt, chosen);
  if (chosen) held_at_ = inverse(space_of(scene_, chosen)) * to_glm(pick->position);
}

bool Editor::handle_mouse(const Viewport& viewport) {
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left) && viewport.area.is_hovered()) {
    drag_ = drag_at_cursor(viewport);
    if (const std::optional<std::size_t> light = drag_ ? std::nullopt : light_at_cursor(viewport)) {
      select(light, {});
      drag_ = drag_at_cursor(viewport);
    }
    may_be_click_ = !drag_;
  }
  const bool drags = ImGui::IsMouseDragging(ImGuiMouseButton_Left);
  may_be_click_ &= !drags;
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    drag_.reset();
    if (std::exchange(may_be_click_, false)) select_surface(viewport);
  }
  const std::optional<vec2> start = drag_ ? viewport.pixel_of(drag_->start) : std::nullopt;
  if (!start || !drags || !handle() || from_imgui(ImGui::GetIO().MouseDelta) == vec2(0)) return drag_.has_value();

  const vec2 dragged = viewport.area.cursor() - drag_->start_pixel;
  const auto [origin, direction, exists] = viewport.projection.ray_through(*start + dragged);
  dvec3 wanted = origin + direction * viewport.projection.project(drag_->start).z;
  if (drag_->axis) {
    const dvec3 step = unit(*drag_->axis) * drag_->arrow_length;
    const vec2 arrow = viewport.pixel_of(drag_->start + step).value_or(*start) - *start;
    wanted = drag_->start + step * double{glm::dot(dragged, arrow) / std::max(glm::dot(arrow, arrow), 1.0f)};
  }
  move_by(wanted - *handle());
  return true;
}

void Editor::move_by(dvec3 step) {
  const auto move = [&](auto& any, Point& position) {
    position = to_point(to_glm(position) + inverse(space_of(scene_, any.parent)).linear * step);
  };
  if (object_) {
    Object object = scene_.get(object_);
    move(object, object.transform.position);
    return change_object(object);
  }
  Light light = lights_[*light_];
  std::visit(
      [&](auto& any) {
        if constexpr (requires { any.position; }) move(any, any.position);
      },
      light);
  lights_.set(*light_, light);
}

void Editor::change_object(const Object& changed) {
  using Objects = std::vector<std::pair<ObjectId, Object>>;
  Objects before{{object_, scene_.get(object_)}}, after{{object_, changed}};
  const bool passes_on = changed.cast_shadows != scene_.get(object_).cast_shadows;
  for (const ObjectId id : passes_on ? scene_.objects() : std::vector<ObjectId>()) {
    ObjectId above = scene_.get(id).parent;
    while (above && above != object_) above = scene_.get(above).parent;
    if (!above) continue;
    after.push_back(before.emplace_back(id, scene_.get(id)));
    after.back().second.cast_shadows = changed.cast_shadows;
  }
  const auto setting = [this](Objects objects) {
    return [this, objects = std::move(objects)] {
      for (const auto& [id, object] : objects) edit_().set(id, object);
    };
  };
  history_.apply(fmt::format("object {}", object_.index), setting(std::move(after)), setting(std::move(before)));
}

void Editor::add_light(const Viewport& viewport, Light light, const Image* light_in_view) {
  const vec2 pixel = viewport.area.cursor_or_middle();
  const std::optional<Pick> pick = viewport.pick(pixel);
  const Projection::Ray ray = viewport.projection.ray_through(pixel);
  const Bounds bounds = scene_.bounds().value_or(Bounds{});
  const dvec3 target = pick ? to_glm(pick->position) : (to_glm(bounds.min) + to_glm(bounds.max)) / 2.0;
  const double depth =
      std::max(viewport.projection.project(target).z, least_depth_in_near_planes * viewport.projection.near_plane);
  const dvec3 position = ray.origin + ray.direction * depth * new_light_depth_share;
  const auto gap = static_cast<float>(std::max(depth * (1 - new_light_depth_share), 1e-6));
  const float lux = noticeable_lux(light_in_view), candela = lux * gap * gap, side = gap / 5;
  std::visit(
      [&](auto& any) {
        if constexpr (requires { any.position; }) any.position = to_point(position);
        if constexpr (
            requires { any.outer_angle; } || requires { any.size; })
          any.direction = to_vec3(glm::normalize(ray.direction));
        if constexpr (requires { any.radius; }) any.radius = side / 4;
        if constexpr (requires { any.size; }) any.size = {side, side};
        if constexpr (requires { any.luminance; })
          any.luminance = candela / (side * side) * (requires { any.size; } ? 1 : 16 / pi);
        if constexpr (requires { any.intensity; }) any.intensity = requires {
            any.position;
          }
        ? candela : lux;
      },
      light);
  select(lights_.add(light), {});
}

std::optional<std::size_t> Editor::flashlight() const {
  for (std::size_t number = 0; number < lights_.size(); ++number) {
    const auto* spot = lights_.id(number) ? std::get_if<SpotLight>(&lights_[number]) : nullptr;
    if (spot && spot->on_camera) return number;
  }
  return std::nullopt;
}

void Editor::toggle_flashlight(const Viewport& viewport, const Image* light_in_view) {
  if (flashlight()) return void(lights_.set(*flashlight(), std::nullopt));
  const std::optional<Pick> pick = viewport.pick(viewport.area.extent() / 2.0f);
  const double depth = pick ? viewport.projection.project(to_glm(pick->position)).z : 4;
  // Held a little to the side, or it would cast no shadow that the eye could see.
  constexpr double longest_arm = 0.2, depth_per_arm = 20;  // Less for a small model, which it must still hit.
  const double arm = std::min(depth / depth_per_arm, longest_arm);
  if (!lens_) lens_ = edit_().add(lens_cookie());
  lights_.add(SpotLight{.position = {arm, -arm, 0},
                        .intensity = 2 * noticeable_lux(light_in_view) * static_cast<float>(depth * depth),
                        .inner_angle = radians(8),
                        .outer_angle = radians(22),
                        .on_camera = true,
                        .cookie = lens_});
}

void Editor::aim_light(const Viewport& viewport) {
  const std::optional<Pick> pick = viewport.pick(viewport.area.cursor_or_middle());
  if (!selected_light() || !pick) return warn("select a light, and point at a surface to aim it there");
  Light light = lights_[*light_];
  const dvec3 way = to_glm(pick->position) - pose_of(scene_, light).position.value_or(viewport.projection.origin);
  std::visit(
      [&](auto& any) {
        if constexpr (requires { any.direction; })
          any.direction = to_vec3(glm::normalize(inverse(space_of(scene_, any.parent)).linear * way));
      },
      light);
  lights_.set(*light_, light);
}

void Editor::delete_light() {
  if (selected_light()) lights_.set(*light_, std::nullopt);
  if (object_) warn("only lights can be deleted; untick \"visible\" to hide an object");
}

void Editor::draw_marks(const Viewport& viewport) const {
  for (const Mark& mark : marks(viewport)) {
    const Light& light = lights_[mark.light];
    const bool selected = mark.light == light_;
    if (shows_volumes && !selected) draw_light_volume(viewport, light, IM_COL32(255, 255, 255, 70));
    draw_lamp(viewport.area.corner + mark.pixel, std::visit([](const auto& any) { return any.color; }, light),
              selected);
  }
  if (selected_light()) draw_light_volume(viewport, lights_[*light_], selection_color);

  const std::optional<dvec3> at = handle();
  if (!at || !viewport.pixel_of(*at)) return;
  const std::optional<GizmoDrag> drag = drag_ ? drag_ : drag_at_cursor(viewport);
  constexpr ImU32 colors[] = {IM_COL32(240, 80, 80, 255), IM_COL32(110, 220, 90, 255), IM_COL32(90, 140, 255, 255)};
  for (int axis = 0; axis < 3; ++axis) {
    const dvec3 arrow = unit(axis) * arrow_length(viewport, *at);
    viewport.draw_line(*at + arrow / 6.0, *at + arrow, drag && drag->axis == axis ? IM_COL32_WHITE : colors[axis],
                       handle_radius() / 3);
  }
  if (object_) draw_lamp(viewport.area.corner + *viewport.pixel_of(*at), {}, true);
}

}  // namespace rushlight::viewer
