// The functions of rushlight/c/scene.h that add, get, set, remove and list a scene's parts.
#include "api/3d/scene_links.hpp"
#include "api/3d/scenes.hpp"

using namespace rushlight;
using namespace rushlight::c;

namespace {

template <class IdType>
rush_result get(rush_scene scene, Handle auto handle, auto* desc) {
  return look_at_scene(scene, [&](const Scene& it) { tell(desc, it.get(to_id<IdType>(handle))); });
}

template <class IdType>
rush_result discard(rush_scene scene, Handle auto handle) {
  return edit_scene(scene, [&](Scene& it) { it.remove(to_id<IdType>(handle)); });
}

template <class Value>
rush_result add(rush_scene scene, const auto* desc, auto* handle) {
  return edit_scene(scene, [&](Scene& it) { give(handle, it.add(take<Value>(desc))); });
}

template <class IdType, class Value>
rush_result set(rush_scene scene, Handle auto handle, const auto* desc) {
  return edit_scene(scene, [&](Scene& it) { it.set(to_id<IdType>(handle), take<Value>(desc)); });
}

rush_result list(rush_scene scene, auto all, auto* handles, size_t capacity, size_t* count) {
  return look_at_scene(scene, [&](const Scene& it) { tell_list((it.*all)(), handles, capacity, count); });
}

}  // namespace

rush_result rush_mesh_defaults(rush_mesh_desc* desc) {
  return tell_defaults<Mesh>(desc);
}

rush_result rush_mesh_add(rush_scene scene, const rush_mesh_desc* desc, rush_mesh* mesh) {
  return add<Mesh>(scene, desc, mesh);
}

rush_result rush_mesh_get(rush_scene scene, rush_mesh mesh, rush_mesh_desc* desc) {
  return get<MeshId>(scene, mesh, desc);
}

rush_result rush_mesh_remove(rush_scene scene, rush_mesh mesh) {
  return discard<MeshId>(scene, mesh);
}

rush_result rush_mesh_list(rush_scene scene, rush_mesh* meshes, size_t capacity, size_t* count) {
  return list(scene, &Scene::meshes, meshes, capacity, count);
}

rush_result rush_texture_defaults(rush_texture_desc* desc) {
  return tell_defaults<Texture>(desc);
}

rush_result rush_texture_add(rush_scene scene, const rush_texture_desc* desc, rush_texture* texture) {
  return add<Texture>(scene, desc, texture);
}

rush_result rush_texture_get(rush_scene scene, rush_texture texture, rush_texture_desc* desc) {
  return get<TextureId>(scene, texture, desc);
}

rush_result rush_texture_set(rush_scene scene, rush_texture texture, const rush_texture_desc* desc) {
  return set<TextureId, Texture>(scene, texture, desc);
}

rush_result rush_texture_remove(rush_scene scene, rush_texture texture) {
  return discard<TextureId>(scene, texture);
}

rush_result rush_texture_list(rush_scene scene, rush_texture* textures, size_t capacity, size_t* count) {
  return list(scene, &Scene::textures, textures, capacity, count);
}

rush_result rush_material_defaults(rush_material_desc* desc) {
  return tell_defaults<Material>(desc);
}

rush_result rush_material_add(rush_scene scene, const rush_material_desc* desc, rush_material* material) {
  return add<Material>(scene, desc, material);
}

rush_result rush_material_get(rush_scene scene, rush_material material, rush_material_desc* desc) {
  return get<MaterialId>(scene, material, desc);
}

rush_result rush_material_set(rush_scene scene, rush_material material, const rush_material_desc* desc) {
  return edit_scene(scene, [&](Scene& it) {
    Material fresh = take<Material>(desc);
    const Material& before = it.get(to_id<MaterialId>(material));
    if (fresh.shader == before.shader) fresh.parameters = before.parameters;
    it.set(to_id<MaterialId>(material), fresh);
  });
}

rush_result rush_material_remove(rush_scene scene, rush_material material) {
  return discard<MaterialId>(scene, material);
}

rush_result rush_material_list(rush_scene scene, rush_material* materials, size_t capacity, size_t* count) {
  return list(scene, &Scene::materials, materials, capacity, count);
}

rush_result rush_object_defaults(rush_object_desc* desc) {
  return tell_defaults<Object>(desc);
}

rush_result rush_object_add(rush_scene scene, const rush_object_desc* desc, rush_object* object) {
  return add<Object>(scene, desc, object);
}

rush_result rush_object_get(rush_scene scene, rush_object object, rush_object_desc* desc) {
  return get<ObjectId>(scene, object, desc);
}

rush_result rush_object_set(rush_scene scene, rush_object object, const rush_object_desc* desc) {
  return set<ObjectId, Object>(scene, object, desc);
}

rush_result rush_object_remove(rush_scene scene, rush_object object) {
  return discard<ObjectId>(scene, object);
}

rush_result rush_object_list(rush_scene scene, rush_object* objects, size_t capacity, size_t* count) {
  return list(scene, &Scene::objects, objects, capacity, count);
}

rush_result rush_model_remove(rush_scene scene, rush_model model) {
  return discard<ModelId>(scene, model);
}

rush_result rush_model_list(rush_scene scene, rush_model* models, size_t capacity, size_t* count) {
  return list(scene, &Scene::models, models, capacity, count);
}

rush_result rush_light_get(rush_scene scene, rush_light light, rush_light_desc* desc) {
  return get<LightId>(scene, light, desc);
}

rush_result rush_light_remove(rush_scene scene, rush_light light) {
  return discard<LightId>(scene, light);
}

rush_result rush_light_list(rush_scene scene, rush_light* lights, size_t capacity, size_t* count) {
  return list(scene, &Scene::lights, lights, capacity, count);
}

rush_result rush_profile_remove(rush_scene scene, rush_profile profile) {
  return discard<ProfileId>(scene, profile);
}

rush_result rush_fog_defaults(rush_fog_desc* desc) {
  return tell_defaults<Fog>(desc);
}

rush_result rush_fog_add(rush_scene scene, const rush_fog_desc* desc, rush_fog* fog) {
  return add<Fog>(scene, desc, fog);
}

rush_result rush_fog_set(rush_scene scene, rush_fog fog, const rush_fog_desc* desc) {
  return set<FogId, Fog>(scene, fog, desc);
}

rush_result rush_fog_remove(rush_scene scene, rush_fog fog) {
  return discard<FogId>(scene, fog);
}

rush_result rush_decal_defaults(rush_decal_desc* desc) {
  return tell_defaults<Decal>(desc);
}

rush_result rush_decal_add(rush_scene scene, const rush_decal_desc* desc, rush_decal* decal) {
  return add<Decal>(scene, desc, decal);
}

rush_result rush_decal_get(rush_scene scene, rush_decal decal, rush_decal_desc* desc) {
  return get<DecalId>(scene, decal, desc);
}

rush_result rush_decal_set(rush_scene scene, rush_decal decal, const rush_decal_desc* desc) {
  return set<DecalId, Decal>(scene, decal, desc);
}

rush_result rush_decal_remove(rush_scene scene, rush_decal decal) {
  return discard<DecalId>(scene, decal);
}

rush_result rush_decal_list(rush_scene scene, rush_decal* decals, size_t capacity, size_t* count) {
  return list(scene, &Scene::decals, decals, capacity, count);
}

rush_result rush_billboards_defaults(rush_billboards_desc* desc) {
  return tell_defaults<Billboards>(desc);
}

rush_result rush_billboards_add(rush_scene scene, const rush_billboards_desc* desc, rush_billboards* billboards) {
  return add<Billboards>(scene, desc, billboards);
}

rush_result rush_billboards_get(rush_scene scene, rush_billboards billboards, rush_billboards_desc* desc) {
  return get<BillboardsId>(scene, billboards, desc);
}

rush_result rush_billboards_set(rush_scene scene, rush_billboards billboards, const rush_billboards_desc* desc) {
  return set<BillboardsId, Billboards>(scene, billboards, desc);
}

rush_result rush_billboards_remove(rush_scene scene, rush_billboards billboards) {
  return discard<BillboardsId>(scene, billboards);
}

rush_result rush_billboards_list(rush_scene scene, rush_billboards* sets, size_t capacity, size_t* count) {
  return list(scene, &Scene::billboards, sets, capacity, count);
}

rush_result rush_camera_get(rush_scene scene, rush_camera camera, rush_camera_desc* desc) {
  return get<CameraId>(scene, camera, desc);
}

rush_result rush_camera_remove(rush_scene scene, rush_camera camera) {
  return discard<CameraId>(scene, camera);
}

rush_result rush_camera_list(rush_scene scene, rush_camera* cameras, size_t capacity, size_t* count) {
  return list(scene, &Scene::cameras, cameras, capacity, count);
}

rush_result rush_copy_list(rush_scene scene, rush_object* copies, size_t capacity, size_t* count) {
  return list(scene, &Scene::copies, copies, capacity, count);
}
