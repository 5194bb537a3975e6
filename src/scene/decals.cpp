// The scene's decals, and their places in the world.
#include <algorithm>

#include "core/checks.hpp"
#include "scene/hierarchy.hpp"

namespace rushlight {
namespace {

void check_decal(const SceneData& scene, const Decal& decal) {
  constexpr double least_side = 1e-6;
  at_place("material", [&] { scene.materials.check(decal.material); });
  check_finite("position", decal.position);
  check_direction("normal", decal.normal);
  check_direction("up", decal.up);
  for (const float side : {decal.size.x, decal.size.y}) check_between("size", side, least_side, max_magnitude);
  check_not_negative("depth", decal.depth);
  if (decal.parent) at_place("parent", [&] { scene.objects.check(decal.parent); });
}

/// Completes a record whose `decal` is new.
void lay_decal(SceneData& scene, DecalId id) {
  DecalRecord& record = scene.decals.edit_quietly(id);
  record.order = scene.decals_laid++;
  ++scene.materials.edit_quietly(record.decal.material).users;
  attach(scene, scene.decals, &ObjectRecord::decals, record.decal.parent, id);
  refresh_decal(scene, record);
}

}  // namespace

void refresh_decal(const SceneData& scene, DecalRecord& record) {
  static const ObjectRecord no_parent;
  const Decal& decal = record.decal;
  const ObjectRecord& parent = decal.parent ? scene.objects[decal.parent] : no_parent;
  const dmat3 own = axes_facing(-to_glm(decal.normal), to_glm(decal.up));
  const dmat3& linear = parent.world.linear;
  // The normal is that of its two sides, so it stays square to a surface that is stretched.
  const dvec3 up = unit_or_zero(linear * own[1]);
  const dvec3 normal =
      unit_or_zero(glm::cross(unit_or_zero(linear * own[0]), up)) * (glm::determinant(linear) < 0 ? -1.0 : 1.0);
  record.position = parent.world * to_glm(decal.position);
  record.axes = dmat3(glm::cross(up, normal), up, normal);
  record.shown = parent.shown && normal != dvec3(0);
}

void discard_decal(SceneData& scene, DecalId id) {
  --scene.materials.edit_quietly(scene.decals[id].decal.material).users;
  scene.decals.remove(id);
}

std::vector<DecalId> SceneData::decals_in_order() const {
  std::vector<DecalId> ids = decals.ids();
  std::ranges::sort(ids, {}, [&](DecalId id) { return decals[id].order; });
  return ids;
}

DecalId Scene::add(const Decal& decal) {
  check_decal(*data_, decal);
  const DecalId id = data_->decals.add({decal});
  lay_decal(*data_, id);
  return id;
}

const Decal& Scene::get(DecalId id) const {
  return data_->decals[id].decal;
}

void Scene::set(DecalId id, const Decal& decal) {
  check_decal(*data_, decal);
  Decal& stored = data_->decals.edit(id).decal;
  detach(*data_, data_->decals, &ObjectRecord::decals, stored.parent, id);
  --data_->materials.edit_quietly(stored.material).users;
  stored = decal;
  lay_decal(*data_, id);
}

void Scene::remove(DecalId id) {
  detach(*data_, data_->decals, &ObjectRecord::decals, get(id).parent, id);
  discard_decal(*data_, id);
}

std::vector<DecalId> Scene::decals() const {
  return data_->decals_in_order();
}

}  // namespace rushlight
