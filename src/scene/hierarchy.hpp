#pragma once

#include "scene/scene_data.hpp"

// How objects, lights and cameras hang from objects.
namespace rushlight {

/// Recomputes what the hierarchy makes of an object and of everything below it, and logs the changes.
void refresh_subtree(SceneData& scene, ObjectId root);
/// The same for several objects, with each refreshed once if they come parents first.
void refresh_subtrees(SceneData& scene, std::span<const ObjectId> roots);
/// Recomputes an object's pose from its rig and its material's code, and logs a change.
void refresh_pose(SceneData& scene, ObjectId id);
/// Takes an object off the `skinned` lists that its rig put it on.
void leave_joints(SceneData& scene, ObjectId id, const Rig& rig);
void refresh_light(const SceneData& scene, LightRecord& record);
void refresh_fog(const SceneData& scene, FogRecord& record);
void refresh_decal(const SceneData& scene, DecalRecord& record);
/// Removes a decal, but not from its parent's list.
void discard_decal(SceneData& scene, DecalId id);
/// Remakes the patterns of the lights that have this texture as their cookie.
void refresh_cookie(SceneData& scene, TextureId cookie);
/// Where an object with no mesh is a copy of a model or one of its nodes, what draws it follows a change to its
/// material or its shadows.
void pass_on_to_parts(Scene& scene, ObjectId id, const Object& before);
/// Throws Error unless the object is one that Scene::place() returned.
const Copy& copy_at(const SceneData& scene, ObjectId root);
/// Removes a light, but not from its parent's list.
void discard_light(SceneData& scene, LightId id);

/// Puts `child` on one of its parent's lists.
template <class IdType, class Record>
void attach(SceneData& scene, Slots<IdType, Record>& slots, std::vector<IdType> ObjectRecord::*list, ObjectId parent,
            IdType child) {
  if (!parent) return;
  std::vector<IdType>& siblings = scene.objects.edit_quietly(parent).*list;
  slots.edit_quietly(child).place_in_parent = static_cast<std::uint32_t>(siblings.size());
  siblings.push_back(child);
}

template <class IdType, class Record>
void detach(SceneData& scene, Slots<IdType, Record>& slots, std::vector<IdType> ObjectRecord::*list, ObjectId parent,
            IdType child) {
  if (!parent) return;
  std::vector<IdType>& siblings = scene.objects.edit_quietly(parent).*list;
  const std::uint32_t place = slots[child].place_in_parent;
  slots.edit_quietly(siblings.back()).place_in_parent = place;
  siblings[place] = siblings.back();
  siblings.pop_back();
}

}  // namespace rushlight
