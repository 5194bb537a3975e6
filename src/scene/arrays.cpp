// Setting many lights or objects at once.
#include <hwy/cache_control.h>

#include "core/checks.hpp"
#include "scene/hierarchy.hpp"

namespace rushlight {
namespace {

/// A light's record is large, so the time goes in waiting for memory. It is asked for this many lights ahead.
constexpr std::size_t prefetch_distance = 12;

struct Counted {
  std::size_t count;
  std::string_view nouns;
};

/// `check` must start its message with ": ", as a check of a field with no name does.
template <class Value, class Check>
void check_each(std::string_view name, std::span<const Value> values, Counted all, Check check) {
  if (!values.empty() && values.size() != all.count)
    fail(ErrorCode::invalid_argument, "{}: has {} values for {} {}", name, values.size(), all.count, all.nouns);
  std::size_t index = 0;
  try {
    for (; index < values.size(); ++index) check(values[index]);
  } catch (const Error& error) {
    fail(error.code(), "{}[{}]{}", name, index, error.what());
  }
}

template <class IdType, class Record>
Counted check_ids_and_positions(std::string_view nouns, const Slots<IdType, Record>& slots, std::span<const IdType> ids,
                                std::span<const Point> positions) {
  const Counted all{ids.size(), nouns};
  check_each(nouns, ids, all, [&](IdType id) {
    if (!slots.contains(id)) at_place("", [&] { slots.check(id); });
  });
  check_each("positions", positions, all, [](const Point& position) {
    if (!(std::abs(position.x) + std::abs(position.y) + std::abs(position.z) <= max_magnitude))
      check_finite("", position);
  });
  return all;
}

void check_arrays(const SceneData& scene, std::span<const LightId> ids, const LightArrays& values) {
  const Counted all = check_ids_and_positions("lights", scene.lights, ids, values.positions);
  check_each("directions", values.directions, all, [](Vec3 direction) { check_direction("", direction); });
  check_each("colors", values.colors, all, [](Color color) { check_color("", color); });
  check_each("intensities", values.intensities, all, [](float value) { check_not_negative("", value); });
}

void check_arrays(const SceneData& scene, std::span<const ObjectId> ids, const TransformArrays& values) {
  const Counted all = check_ids_and_positions("objects", scene.objects, ids, values.positions);
  check_each("rotations", values.rotations, all, [](Rotation rotation) { check_rotation("", rotation); });
  check_each("scales", values.scales, all, [](Vec3 scale) { check_finite("", scale); });
}

/// Returns whether that changed the field.
template <class Value>
bool assign(Value& field, std::span<const Value> values, std::size_t index) {
  if (values.empty() || field == values[index]) return false;
  field = values[index];
  return true;
}

template <class Kind>
void set_fields(SceneData& scene, LightId id, LightRecord& record, Kind& light, const LightArrays& values,
                std::size_t index) {
  bool is_major = assign(light.color, values.colors, index);
  if constexpr (requires { light.direction; }) is_major |= assign(light.direction, values.directions, index);
  if constexpr (requires { light.intensity; }) is_major |= assign(light.intensity, values.intensities, index);
  if constexpr (requires { light.luminance; }) is_major |= assign(light.luminance, values.intensities, index);
  if constexpr (requires { light.position; }) {
    if (assign(light.position, values.positions, index)) {
      if constexpr (requires { light.on_camera; }) is_major |= light.on_camera;
      if (!is_major) {
        const dvec3 local = to_glm(values.positions[index]);
        record.world.position = light.parent ? scene.objects[light.parent].world * local : local;
        record.is_as_in_model = false;
        scene.lights.log_minor(id.index);
      }
    }
  }
  if (!is_major) return;
  record.is_as_in_model = false;
  refresh_light(scene, record);
  scene.lights.log_major(id.index);
}

}  // namespace

void Scene::set_lights(std::span<const LightId> ids, const LightArrays& values) {
  SceneData& scene = *data_;
  check_arrays(scene, ids, values);
  for (std::size_t index = 0; index < ids.size(); ++index) {
    const LightRecord& ahead = scene.lights[ids[std::min(index + prefetch_distance, ids.size() - 1)]];
    hwy::Prefetch(&ahead.light);
    hwy::Prefetch(&ahead.is_as_in_model);
    hwy::Prefetch(&ahead.world.position.z);
    LightRecord& record = scene.lights.edit_quietly(ids[index]);
    std::visit([&](auto& light) { set_fields(scene, ids[index], record, light, values, index); }, record.light);
  }
}

void Scene::set_transforms(std::span<const ObjectId> ids, const TransformArrays& values) {
  check_arrays(*data_, ids, values);
  std::vector<ObjectId> moved;
  moved.reserve(ids.size());
  for (std::size_t index = 0; index < ids.size(); ++index) {
    Transform& transform = data_->objects.edit_quietly(ids[index]).object.transform;
    bool has_changed = assign(transform.position, values.positions, index);
    has_changed |= assign(transform.rotation, values.rotations, index);
    has_changed |= assign(transform.scale, values.scales, index);
    if (has_changed) moved.push_back(ids[index]);
  }
  refresh_subtrees(*data_, moved);
}

}  // namespace rushlight
