// The scene's lights, and their form in world space.
#include "scene/hierarchy.hpp"
#include "scene/validation.hpp"

namespace rushlight {
namespace {

ObjectId parent_of(const Light& light) {
  return std::visit([](const auto& any) { return any.parent; }, light);
}

void check_light(const SceneData& scene, const Light& light) {
  validate(light);
  if (const ObjectId parent = parent_of(light)) at_place("parent", [&] { scene.objects.check(parent); });
}

// A parent with a scale of zero leaves no direction, so the light keeps its own.
dvec3 world_direction(const Affine& parent, Vec3 local) {
  const dvec3 turned = parent.linear * dvec3(to_glm(local));
  return glm::normalize(glm::length(turned) > 0 ? turned : dvec3(to_glm(local)));
}

template <class Kind>
WorldLight to_world(const Kind& light, const Affine& parent) {
  WorldLight world{.strength = to_glm(light.color), .cast_shadows = light.cast_shadows};
  if constexpr (requires { light.position; }) {
    world.position = parent * to_glm(light.position);
    world.range = light.range;
  }
  if constexpr (requires { light.direction; }) world.direction = world_direction(parent, light.direction);
  if constexpr (requires { light.intensity; }) world.strength *= light.intensity;
  if constexpr (requires { light.luminance; }) world.strength *= light.luminance;
  if constexpr (requires { light.radius; }) world.radius = light.radius;
  if constexpr (std::is_same_v<Kind, DirectionalLight>) world.radius = light.angular_diameter / 2;
  if constexpr (std::is_same_v<Kind, SpotLight>) {
    world.outer_angle = std::min(light.outer_angle, pi / 2);
    world.inner_angle = std::min(light.inner_angle, world.outer_angle);
  }
  if constexpr (std::is_same_v<Kind, RectangleLight>) {
    const dmat3 axes = axes_facing(to_glm(light.direction), to_glm(light.up));
    world.up = axes_facing(world.direction, world_direction(parent, to_vec3(axes[1])))[1];
    world.size = to_glm(light.size);
  }
  return world;
}

}  // namespace

void refresh_light(const SceneData& scene, LightRecord& record) {
  static const ObjectRecord no_parent;
  const ObjectId parent_id = parent_of(record.light);
  const ObjectRecord& parent = parent_id ? scene.objects[parent_id] : no_parent;
  record.world = std::visit([&](const auto& light) { return to_world(light, parent.world); }, record.light);
  record.world.kind = static_cast<LightKind>(record.light.index());
  if (!parent.shown) record.world.strength = vec3(0);
}

LightId Scene::add(const Light& light) {
  check_light(*data_, light);
  const LightId id = data_->lights.add({light});
  attach(*data_, data_->lights, &ObjectRecord::lights, parent_of(get(id)), id);
  refresh_light(*data_, data_->lights.edit_quietly(id));
  return id;
}

void Scene::set(LightId id, const Light& light) {
  check_light(*data_, light);
  LightRecord& record = data_->lights.edit(id);
  detach(*data_, data_->lights, &ObjectRecord::lights, parent_of(record.light), id);
  attach(*data_, data_->lights, &ObjectRecord::lights, parent_of(light), id);
  record.light = light;
  refresh_light(*data_, record);
}

void Scene::remove(LightId id) {
  detach(*data_, data_->lights, &ObjectRecord::lights, parent_of(get(id)), id);
  data_->lights.remove(id);
}

}  // namespace rushlight
