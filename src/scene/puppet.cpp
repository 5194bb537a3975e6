// Copies of a scene that keep its ids: snapshots and puppets.
#include "scene/puppet.hpp"

namespace rushlight {
namespace {

void copy_for_drawing(const SceneData& from, SceneData& to) {
  to.camera_lights = from.camera_lights;
  to.directional_lights = from.directional_lights;
  to.time = from.time;
  if (to.settings != from.settings) to.settings = from.settings;
  to.emissive_objects = from.emissive_objects;
  to.masked_lights = from.masked_lights;
  to.billboard_count = from.billboard_count;
}

void copy_for_posing(const SceneData& from, SceneData& to) {
  to.copies = from.copies;
  to.rigs = from.rigs;
  to.displaced = from.displaced;
  to.numbers = from.numbers;
  to.patterns = from.patterns;
}

}  // namespace

std::shared_ptr<const Scene> Scene::snapshot() const {
  const auto copy = std::make_shared<Scene>();
  const SceneData& from = *data_;
  SceneData& to = *copy->data_;
  to.lineage = from.lineage;
  to.lifetime = from.lifetime;
  const auto take = [&](auto... tables) {
    ((to.*tables = std::remove_cvref_t<decltype(from.*tables)>(from.*tables)), ...);
  };
  take(&SceneData::meshes, &SceneData::textures, &SceneData::materials, &SceneData::objects, &SceneData::lights,
       &SceneData::profiles, &SceneData::fogs, &SceneData::decals, &SceneData::billboards, &SceneData::cameras,
       &SceneData::models, &SceneData::origins, &SceneData::shaders);
  copy_for_drawing(from, to);
  copy_for_posing(from, to);
  return copy;
}

void Puppet::imitate(const SceneData& source) {
  SceneData& own = SceneData::of(scene_);
  ChangeCursor taken_meshes = own.meshes.now();
  own.meshes.mirror(source.meshes, meshes_);
  own.textures.mirror(source.textures, textures_);
  own.materials.mirror(source.materials, materials_);
  own.shaders.mirror(source.shaders, shaders_);
  own.objects.mirror(source.objects, objects_);
  own.lights.mirror(source.lights, lights_);
  own.profiles.mirror(source.profiles, profiles_);
  own.fogs.mirror(source.fogs, fogs_);
  own.decals.mirror(source.decals, decals_);
  own.billboards.mirror(source.billboards, billboards_);
  own.cameras.mirror(source.cameras, cameras_);
  copy_for_drawing(source, own);
  if (has_exact_spheres_) return;
  own.meshes.for_each_change(taken_meshes, [&](std::uint32_t slot, const MeshRecord* record) {
    if (record) own.meshes.edit_quietly(own.meshes.id_at(slot)).shape.reset();
  });
}

void Puppet::imitate_for_posing(const SceneData& source) {
  imitate(source);
  SceneData& own = SceneData::of(scene_);
  own.models.mirror(source.models, models_);
  // Who hangs from whom, and who uses what.
  own.materials.mirror_quiet_edits(source.materials);
  own.objects.mirror_quiet_edits(source.objects);
  own.lights.mirror_quiet_edits(source.lights);
  own.fogs.mirror_quiet_edits(source.fogs);
  own.decals.mirror_quiet_edits(source.decals);
  own.cameras.mirror_quiet_edits(source.cameras);
  copy_for_posing(source, own);
}

}  // namespace rushlight
