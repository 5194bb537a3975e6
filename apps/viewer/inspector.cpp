// The panel's list of lights, and the fields of what is selected.
#include <array>
#include <cmath>

#include "editor.hpp"

namespace rushlight::viewer {
namespace {

constexpr const char* kinds[] = {"point", "spot", "directional", "sphere", "rectangle"};

bool edit_point(const char* label, Point& point) {
  std::array parts{point.x, point.y, point.z};
  if (!ImGui::DragScalarN(label, ImGuiDataType_Double, parts.data(), 3, 0.01f, nullptr, nullptr, "%.3f")) return false;
  point = {parts[0], parts[1], parts[2]};
  return true;
}

bool edit_vector(const char* label, Vec3& vector) {
  Point point{vector.x, vector.y, vector.z};
  const bool changed = edit_point(label, point);
  vector = to_vec3(to_glm(point));
  return changed;
}

template <class Kind>
bool edit_light(Kind& light) {
  bool changed = false;
  if constexpr (requires { light.intensity; })
    changed |= edit_amount(
        requires { light.position; } ? "candela" : "lux", light.intensity);
  if constexpr (requires { light.luminance; }) changed |= edit_amount("cd/m²", light.luminance);
  changed |= edit_color("color", light.color);
  if constexpr (requires { light.position; }) changed |= edit_point("position", light.position);
  if constexpr (requires { light.direction; } && !std::is_same_v<Kind, PointLight>)
    changed |= edit_vector("direction", light.direction);
  if constexpr (requires { light.range; }) {
    float range = std::isinf(light.range) ? 0 : light.range;
    changed |= edit_amount(range == 0 ? "range: none###range" : "range###range", range, 0.02f);
    light.range = range == 0 ? unlimited_range : range;
  }
  if constexpr (requires { light.radius; }) changed |= edit_amount("radius", light.radius);
  if constexpr (requires { light.size; }) {
    changed |= edit_amount("width", light.size.x);
    changed |= edit_amount("height", light.size.y);
  }
  if constexpr (requires { light.angular_diameter; }) changed |= edit_angle("diameter", light.angular_diameter, 0, 30);
  if constexpr (requires { light.outer_angle; }) {
    changed |= edit_angle("inner angle", light.inner_angle, 0, 90);
    changed |= edit_angle("outer angle", light.outer_angle, 0.5f, 90);
    light.inner_angle = std::min(light.inner_angle, light.outer_angle);
  }
  return ImGui::Checkbox("cast_shadows", &light.cast_shadows) || changed;
}

}  // namespace

void Editor::draw_light_fields(std::size_t number) {
  Light light = lights_[number];
  if (std::visit([](auto& kind) { return edit_light(kind); }, light)) lights_.set(number, light);
  ImGui::SameLine();
  if (ImGui::Button("Delete")) delete_light();
}

void Editor::draw_object_fields() {
  Object object = scene_.get(object_);
  ImGui::TextUnformatted(object.name.empty() ? "(no name)" : object.name.c_str());
  bool changed = edit_point("position", object.transform.position);
  // Each drag turns it further, since angles about fixed axes would jump.
  float turns[3] = {};
  if (ImGui::DragFloat3("turn", turns, 0.5f, 0, 0, "< >",
                        ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat)) {
    const vec3 axis(turns[0], turns[1], turns[2]);
    object.transform.rotation = Rotation::about(to_vec3(axis), radians(glm::length(axis))) * object.transform.rotation;
    changed = true;
  }
  changed |= edit_vector("scale", object.transform.scale);
  const std::array<std::string, 3> casters{"disabled", "static", "dynamic"};
  if (const auto chosen = draw_choice("cast_shadows", casters, static_cast<std::size_t>(object.cast_shadows))) {
    object.cast_shadows = static_cast<CastShadows>(*chosen);
    changed = true;
  }
  if (ImGui::Checkbox("visible", &object.visible) || changed) change_object(object);
  if (!object.parent) return;
  ImGui::SameLine();
  if (!ImGui::Button("Select parent")) return;
  held_at_ = to_affine(object.transform) * held_at_;
  select(std::nullopt, object.parent);
}

void Editor::draw_panel() {
  if (object_ && ImGui::CollapsingHeader("Object", ImGuiTreeNodeFlags_DefaultOpen)) draw_object_fields();
  if (!ImGui::CollapsingHeader("Lights", ImGuiTreeNodeFlags_DefaultOpen)) return;
  std::vector<std::size_t> numbers;
  for (std::size_t number = 0; number < lights_.size(); ++number) {
    if (lights_.id(number)) numbers.push_back(number);
  }
  const auto name_of = [&](std::size_t number) {
    const ObjectId parent = std::visit([](const auto& any) { return any.parent; }, lights_[number]);
    const auto* spot = std::get_if<SpotLight>(&lights_[number]);
    const std::string name = std::visit([](const auto& any) { return any.name; }, lights_[number]);
    if (!name.empty()) return fmt::format("{} {}", number, name);
    if (spot && spot->on_camera) return fmt::format("{} flashlight", number);
    return fmt::format("{} {} {}", number, kinds[lights_[number].index()], parent ? scene_.get(parent).name : "");
  };
  if (const auto clicked = draw_list(numbers, light_, name_of)) select(clicked, {});
  selected_light() ? draw_light_fields(*light_) : ImGui::TextDisabled("L adds a light at the cursor.");
}

}  // namespace rushlight::viewer
