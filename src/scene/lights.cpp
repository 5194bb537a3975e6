// The scene's lights, and their form in world space.
#include "core/spelling.hpp"
#include "scene/hierarchy.hpp"
#include "scene/validation.hpp"

namespace rushlight {
namespace {

ObjectId parent_of(const Light& light) {
  return std::visit([](const auto& any) { return any.parent; }, light);
}

PatternSource pattern_source(const Light& light) {
  if (const auto* spot = std::get_if<SpotLight>(&light)) return {spot->cookie, spot->profile, spot->outer_angle};
  if (const auto* point = std::get_if<PointLight>(&light)) return {.profile = point->profile};
  return {};
}

void check_light(const SceneData& scene, const Light& light) {
  validate(light);
  if (const ObjectId parent = parent_of(light)) at_place("parent", [&] { scene.objects.check(parent); });
  const PatternSource source = pattern_source(light);
  if (source.cookie) at_place("cookie", [&] { scene.textures.check(source.cookie); });
  if (source.profile) at_place("profile", [&] { scene.profiles.check(source.profile); });
}

void count_users(SceneData& scene, const Light& light, int change) {
  const PatternSource source = pattern_source(light);
  if (source.cookie) scene.textures.edit_quietly(source.cookie).users += change;
  if (source.profile) scene.profiles.edit_quietly(source.profile).users += change;
  if (std::visit([](const auto& any) { return unseen_layers_of(any.layer_mask); }, light) != 0)
    scene.masked_lights += change;
}

/// Null for a light that cannot be seen.
std::uint32_t* number_in(Light& light) {
  if (auto* sphere = std::get_if<SphereLight>(&light)) return &sphere->id;
  auto* rectangle = std::get_if<RectangleLight>(&light);
  return rectangle ? &rectangle->id : nullptr;
}

/// Completes a record whose `light` is new.
void take_in(SceneData& scene, LightId id) {
  LightRecord& record = scene.lights.edit_quietly(id);
  if (const std::uint32_t* number = number_in(record.light); !number) {
    if (record.numbering.number != 0) release_number(scene, id);
  } else if (*number == 0 || *number != record.numbering.number) {
    give_number(scene, id, *number);
  }
  attach(scene, scene.lights, &ObjectRecord::lights, parent_of(record.light), id);
  count_users(scene, record.light, +1);
  record.world.pattern = scene.patterns.find(scene, pattern_source(record.light));
  refresh_light(scene, record);
  if (record.world.on_camera) scene.camera_lights.insert(id.index);
  if (record.world.kind == LightKind::directional) scene.directional_lights.insert(id.index);
}

// A parent with a scale of zero leaves no direction, so the light keeps its own.
dvec3 world_direction(const Affine& parent, Vec3 local) {
  const dvec3 turned = parent.linear * dvec3(to_glm(local));
  return glm::normalize(glm::length(turned) > 0 ? turned : dvec3(to_glm(local)));
}

template <class Kind>
WorldLight to_world(const Kind& light, const Affine& parent, bool patterned) {
  WorldLight world{.strength = to_glm(light.color),
                   .cast_shadows = light.cast_shadows,
                   .unseen_layers = unseen_layers_of(light.layer_mask)};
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
  if constexpr (requires { light.on_camera; }) world.on_camera = light.on_camera;
  if constexpr (requires { light.size; }) world.size = to_glm(light.size);
  if constexpr (requires { light.up; }) {
    if (!patterned && !requires { light.size; }) return world;
    const dmat3 axes = axes_facing(to_glm(light.direction), to_glm(light.up));
    world.up = axes_facing(world.direction, world_direction(parent, to_vec3(axes[1])))[1];
  }
  return world;
}

}  // namespace

void refresh_light(const SceneData& scene, LightRecord& record) {
  static const ObjectRecord no_parent;
  const ObjectId parent_id = parent_of(record.light);
  const ObjectRecord& parent = parent_id ? scene.objects[parent_id] : no_parent;
  std::shared_ptr<const LightPattern> pattern = std::move(record.world.pattern);
  record.world = std::visit([&](const auto& light) { return to_world(light, parent.world, !!pattern); }, record.light);
  if (pattern) record.world.pattern_scale = pattern->scale(record.world.outer_angle);
  record.world.pattern = std::move(pattern);
  record.world.kind = static_cast<LightKind>(record.light.index());
  if (std::uint32_t* number = number_in(record.light)) *number = record.world.id = record.numbering.number;
  if (!parent.shown) record.world.strength = vec3(0);
}

void refresh_cookie(SceneData& scene, TextureId cookie) {
  if (!scene.patterns.forget(cookie)) return;
  for (const LightId id : scene.lights.ids()) {
    const PatternSource source = pattern_source(scene.lights[id].light);
    if (source.cookie == cookie) scene.lights.edit(id).world.pattern = scene.patterns.find(scene, source);
  }
}

void discard_light(SceneData& scene, LightId id) {
  count_users(scene, scene.lights[id].light, -1);
  scene.camera_lights.erase(id.index);
  scene.directional_lights.erase(id.index);
  release_number(scene, id);
  scene.lights.remove(id);
}

LightId Scene::add(const Light& light) {
  check_light(*data_, light);
  const LightId id = data_->lights.add({light});
  take_in(*data_, id);
  return id;
}

void Scene::set(LightId id, const Light& light) {
  check_light(*data_, light);
  LightRecord& record = data_->lights.edit(id);
  detach(*data_, data_->lights, &ObjectRecord::lights, parent_of(record.light), id);
  count_users(*data_, record.light, -1);
  data_->camera_lights.erase(id.index);
  data_->directional_lights.erase(id.index);
  record.light = light;
  record.is_as_in_model = false;
  take_in(*data_, id);
}

LightId Scene::find_light(std::string_view name, ObjectId below) const {
  std::vector<LightId> candidates = below ? std::vector<LightId>() : lights();
  std::vector<ObjectId> holders(below ? 1 : 0, below);
  for (std::size_t next = 0; next < holders.size(); ++next) {
    const ObjectRecord& holder = data_->objects[holders[next]];
    candidates.insert(candidates.end(), holder.lights.begin(), holder.lights.end());
    holders.insert(holders.end(), holder.children.begin(), holder.children.end());
  }
  std::vector<std::string_view> names;
  for (const LightId id : candidates) {
    const auto own = std::visit([](const auto& any) { return std::string_view(any.name); }, get(id));
    if (own.empty()) continue;
    if (own == name) return id;
    names.push_back(own);
  }
  fail(ErrorCode::invalid_argument, "no light is named \"{}\"; {}", name, suggest(name, names));
}

void Scene::remove(LightId id) {
  detach(*data_, data_->lights, &ObjectRecord::lights, parent_of(get(id)), id);
  discard_light(*data_, id);
}

}  // namespace rushlight
