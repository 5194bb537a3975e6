// The scene's objects and their hierarchy.
#include "core/checks.hpp"
#include "scene/hierarchy.hpp"

namespace rushlight {
namespace {

void check_object(const SceneData& scene, const Object& object) {
  check_transform(object.transform);
  if (object.mesh) scene.meshes.check(object.mesh);
  if (object.material) scene.materials.check(object.material);
  if (object.parent) at_place("parent", [&] { scene.objects.check(object.parent); });
}

void count_users(SceneData& scene, const Object& object, int change) {
  if (object.mesh) scene.meshes.edit_quietly(object.mesh).users += change;
  if (!object.material) return;
  MaterialRecord& record = scene.materials.edit_quietly(object.material);
  record.users += change;
  record.objects += change;
  if (is_emissive(record.material)) scene.emissive_objects += change;
}

// Calls `visit` on an object and all below it, parents first, without recursion: a file may nest deeply.
// `visit` may remove the object that it is given.
template <class Visit>
void walk(const SceneData& scene, ObjectId id, Visit&& visit) {
  std::vector<ObjectId> waiting;
  while (true) {
    const std::vector<ObjectId>& children = scene.objects[id].children;
    waiting.insert(waiting.end(), children.begin(), children.end());
    visit(id);
    if (waiting.empty()) return;
    id = waiting.back();
    waiting.pop_back();
  }
}

}  // namespace

void refresh_subtree(SceneData& scene, ObjectId root) {
  walk(scene, root, [&](ObjectId id) {
    ObjectRecord& record = scene.objects.edit(id);
    const Object& object = record.object;
    record.world = to_affine(object.transform);
    record.shown = object.visible;
    record.label = object.id != 0 ? object.id : id.index + 1;
    if (object.parent) {
      const ObjectRecord& parent = scene.objects[object.parent];
      record.world = parent.world * record.world;
      record.shown = record.shown && parent.shown;
      if (object.id == 0) record.label = parent.label;
    }
    for (const LightId light : record.lights) refresh_light(scene, scene.lights.edit(light));
  });
}

ObjectId Scene::add(const Object& object) {
  check_object(*data_, object);
  const ObjectId id = data_->objects.add({object});
  const Object& added = data_->objects[id].object;  // `object` may have been in a slot that has just moved.
  count_users(*data_, added, +1);
  attach(*data_, data_->objects, &ObjectRecord::children, added.parent, id);
  refresh_subtree(*data_, id);
  return id;
}

void Scene::set(ObjectId id, const Object& object) {
  check_object(*data_, object);
  Object& stored = data_->objects.edit_quietly(id).object;
  if (object.parent != stored.parent) {
    for (ObjectId above = object.parent; above; above = get(above).parent) {
      if (above == id) fail(ErrorCode::invalid_argument, "parent: object {} would hang from itself", id.index);
    }
    detach(*data_, data_->objects, &ObjectRecord::children, stored.parent, id);
    attach(*data_, data_->objects, &ObjectRecord::children, object.parent, id);
  }
  count_users(*data_, stored, -1);
  count_users(*data_, object, +1);
  stored = object;
  refresh_subtree(*data_, id);
}

void Scene::set_transform(ObjectId id, const Transform& transform) {
  check_transform(transform);
  data_->objects.edit_quietly(id).object.transform = transform;
  refresh_subtree(*data_, id);
}

void Scene::remove(ObjectId id) {
  detach(*data_, data_->objects, &ObjectRecord::children, get(id).parent, id);
  walk(*data_, id, [&](ObjectId below) {
    const ObjectRecord& record = data_->objects[below];
    for (const LightId light : record.lights) data_->lights.remove(light);
    for (const CameraId camera : record.cameras) data_->cameras.remove(camera);
    count_users(*data_, record.object, -1);
    data_->objects.remove(below);
  });
}

Matrix Scene::world_matrix(ObjectId id) const {
  return to_matrix(data_->objects[id].world);
}

Aabb SceneData::bounds() const {
  Aabb all;
  objects.for_each([&](ObjectId, const ObjectRecord& record) {
    if (record.is_drawn()) all.grow(record.world * meshes[record.object.mesh].bounds);
  });
  return all;
}

std::optional<Bounds> Scene::bounds() const {
  const Aabb all = data_->bounds();
  if (all.empty()) return std::nullopt;
  return Bounds{to_point(all.min), to_point(all.max)};
}

}  // namespace rushlight
