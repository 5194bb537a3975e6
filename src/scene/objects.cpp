// The scene's objects and their hierarchy.
#include <algorithm>
#include <utility>

#include "core/checks.hpp"
#include "scene/hierarchy.hpp"
#include "scene/parameters.hpp"

namespace rushlight {
namespace {

void check_object(const SceneData& scene, const Object& object) {
  check_transform(object.transform);
  check_color("tint", object.tint, 1);
  check_between("layers", object.layers, 0, all_layers);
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
  if (record.is_emissive()) scene.emissive_objects += change;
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

/// Adds the objects whose joints moved to `skinned`, and those whose code moves their vertices by where they are.
void refresh_hierarchy(SceneData& scene, ObjectId root, std::vector<ObjectId>& skinned) {
  walk(scene, root, [&](ObjectId id) {
    ObjectRecord& record = scene.objects.edit(id);
    Object& object = record.object;
    record.world = to_affine(object.transform);
    record.shown = object.visible;
    record.tint = to_glm(object.tint);
    record.layers = object.layers != 0 ? object.layers : default_layer;
    object.id = record.numbering.number;
    record.shares_number = record.numbering.given || record.numbering.role == NumberRole::covering;
    if (object.parent) {
      const ObjectRecord& parent = scene.objects[object.parent];
      record.world = parent.world * record.world;
      record.shown = record.shown && parent.shown;
      record.tint *= parent.tint;
      if (object.layers == 0) record.layers = parent.layers;
      const NumberRole role = record.numbering.role;
      if (!record.numbering.given &&
          (role == NumberRole::part || (role == NumberRole::below_given && parent.shares_number))) {
        object.id = parent.object.id;
        record.shares_number = parent.shares_number;
      }
    }
    for (const LightId light : record.lights) refresh_light(scene, scene.lights.edit(light));
    for (const FogId fog : record.fogs) refresh_fog(scene, scene.fogs.edit(fog));
    for (const DecalId decal : record.decals) refresh_decal(scene, scene.decals.edit(decal));
    if (!record.skinned.empty()) skinned.insert(skinned.end(), record.skinned.begin(), record.skinned.end());
    if (scene.shaders.size() > 0 && has_vertex_code(scene, record)) skinned.push_back(id);
    record.awaits_refresh = false;
  });
}

void refresh_poses(SceneData& scene, std::vector<ObjectId>& skinned) {
  std::ranges::sort(skinned, {}, &ObjectId::index);
  skinned.erase(std::unique(skinned.begin(), skinned.end()), skinned.end());
  for (const ObjectId id : skinned) refresh_pose(scene, id);
}

/// Drops what the scene keeps about an object outside its record.
void forget(SceneData& scene, ObjectId id) {
  release_number(scene, id);
  scene.displaced.erase(id.index);
  if (const auto rig = scene.rigs.extract(id.index)) leave_joints(scene, id, rig.mapped());
  if (const auto copy = scene.copies.extract(id.index)) --scene.models.edit_quietly(copy.mapped().model).users;
}

}  // namespace

void refresh_subtree(SceneData& scene, ObjectId root) {
  std::vector<ObjectId> skinned;
  refresh_hierarchy(scene, root, skinned);
  if (!skinned.empty()) refresh_poses(scene, skinned);
}

void refresh_subtrees(SceneData& scene, std::span<const ObjectId> roots) {
  std::vector<ObjectId> skinned;
  for (const ObjectId root : roots) scene.objects.edit_quietly(root).awaits_refresh = true;
  for (const ObjectId root : roots) {
    if (scene.objects[root].awaits_refresh) refresh_hierarchy(scene, root, skinned);
  }
  refresh_poses(scene, skinned);
}

ObjectId Scene::add(const Object& object) {
  check_object(*data_, object);
  const ObjectId id = data_->objects.add({object});
  const Object& added = data_->objects[id].object;  // `object` may have been in a slot that has just moved.
  count_users(*data_, added, +1);
  attach(*data_, data_->objects, &ObjectRecord::children, added.parent, id);
  give_number(*data_, id, added.id);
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
  const Object before = std::exchange(stored, Object(object));
  if (stored.id != before.id) give_number(*data_, id, stored.id);
  refresh_subtree(*data_, id);
  refresh_pose(*data_, id);
  if (!stored.mesh) pass_on_to_parts(*this, id, before);
}

void Scene::set_transform(ObjectId id, const Transform& transform) {
  check_transform(transform);
  data_->objects.edit_quietly(id).object.transform = transform;
  refresh_subtree(*data_, id);
}

void Scene::remove(ObjectId id) {
  detach(*data_, data_->objects, &ObjectRecord::children, get(id).parent, id);
  std::vector<MaterialId> of_copies;
  walk(*data_, id, [&](ObjectId below) {
    if (const auto copy = data_->copies.find(below.index); copy != data_->copies.end()) {
      for (const auto& [index, material] : copy->second.materials) of_copies.push_back(material);
    }
    const ObjectRecord& record = data_->objects[below];
    for (const LightId light : record.lights) discard_light(*data_, light);
    for (const FogId fog : record.fogs) data_->fogs.remove(fog);
    for (const DecalId decal : record.decals) discard_decal(*data_, decal);
    for (const CameraId camera : record.cameras) data_->cameras.remove(camera);
    count_users(*data_, record.object, -1);
    forget(*data_, below);
    data_->objects.remove(below);
  });
  remove_own_materials(*this, of_copies);
}

Matrix Scene::world_matrix(ObjectId id) const {
  return to_matrix(data_->objects[id].world);
}

Aabb SceneData::bounds() const {
  Aabb all;
  objects.for_each([&](ObjectId, const ObjectRecord& record) {
    if (record.is_drawn()) all.grow(record.mesh_to_world() * local_bounds(record));
  });
  return all;
}

const Sphere* SceneData::exact_sphere(const ObjectRecord& object) const {
  constexpr double least_determinant = 1e-9;
  const MeshRecord& mesh = meshes[object.object.mesh];
  const Sphere* sphere = mesh.shape && !object.pose ? std::get_if<Sphere>(&*mesh.shape) : nullptr;
  if (!sphere || code_of(*this, object)) return nullptr;
  const dmat3 axes = object.mesh_to_world().linear;
  const double stretch = std::max({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});
  return std::abs(glm::determinant(axes / stretch)) > least_determinant ? sphere : nullptr;
}

}  // namespace rushlight
