#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "gpu_scene/lights/light_tree_shape.hpp"
#include "gpu_scene/rays/changed_slots.hpp"

namespace rushlight::gpu_scene {

/// Keeps a leaf of the light tree for each triangle of the objects that glow and cast shadows. A mesh's tree is built
/// once, and its objects copy it. One that stands still hangs in the tree in patches, among its neighbours' patches;
/// one that moves hangs there whole.
class TreeObjects {
 public:
  /// An object that would take the tree past this stays out of it.
  static constexpr std::uint32_t most_triangles = 1 << 21;

  /// Reads the scene's changes. Returns whether any of them bears on the tree.
  bool note_changes(const SceneData& scene, WorldCopy& world);
  /// For a new, empty shape.
  void start_afresh();
  void update(const SceneData& scene, const WorldCopy& world, LightTreeShape& shape);
  std::uint32_t count() const { return triangles_; }

  gpu::DeviceTable<std::uint32_t> members;  ///< As in LightTree (light_tree_walk.glsl).

 private:
  struct MeshTree;
  struct Member {
    std::shared_ptr<const MeshTree> tree;
    gpu::Range pairs;
    std::vector<std::uint32_t> items;
    std::uint32_t generation = 0;
  };

  bool is_member(std::uint32_t slot) const { return members_.contains(slot); }
  bool glows(const WorldCopy& world, std::uint32_t slot) const;
  std::shared_ptr<const MeshTree> tree_of(const SceneData& scene, const WorldCopy& world, std::uint32_t mesh);
  void follow(const SceneData& scene, const WorldCopy& world, std::uint32_t slot, LightTreeShape& shape);
  void admit(const SceneData& scene, const WorldCopy& world, std::uint32_t slot, bool travels, LightTreeShape& shape);
  void expel(std::uint32_t slot, LightTreeShape& shape);
  void mark_member(std::uint32_t slot, bool is_member);

  ChangedSlots instance_changes_;
  ChangeCursor mesh_cursor_, material_cursor_, texture_cursor_;
  std::vector<bool> glowing_materials_;  ///< By place.
  std::vector<std::uint32_t> changed_;
  std::map<std::uint32_t, std::shared_ptr<const MeshTree>> trees_;  ///< By mesh.
  std::unordered_map<std::uint32_t, Member> members_;
  std::set<std::uint32_t> waiting_;  ///< For room.
  std::uint32_t triangles_ = 0;
  std::uint32_t marked_slots_ = ABSENT;  ///< The count that `members` starts with.
};

}  // namespace rushlight::gpu_scene
