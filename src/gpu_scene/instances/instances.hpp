#pragma once

#include "gpu_scene/assets/assets.hpp"
#include "gpu_scene/instances/changes.hpp"
#include "gpu_scene/instances/earlier_positions.hpp"
#include "gpu_scene/instances/posed_meshes.hpp"
#include "gpu_scene/instances/user_lists.hpp"

namespace rushlight::gpu_scene {

/// A place where a shadow caster was, or now is.
struct CasterChange {
  Aabb bounds;
  std::uint32_t flags;  ///< The instance's.
};

/// The scene's objects on the GPU.
class Instances {
 public:
  void update(const SceneData& scene, Assets& assets, const Assets::Changes& changed_assets);
  /// A list that hears of every change from now on, for as long as it is held.
  std::shared_ptr<InstanceChanges> watch();
  /// Notes in `details`, for `frame`, where each that has moved was before.
  void record_motion(gpu::FrameGraph& graph, std::span<const InstanceChange> changes, Meshes& meshes,
                     std::uint32_t frame);
  void list_caster_changes(std::span<const InstanceChange> changes, std::vector<CasterChange>& list) const;
  /// Numbers the meshlets in the order of the objects' slots, as a new renderer would, so that depth ties fall alike.
  void renumber();
  /// Sends the table of each meshlet id's instance.
  gpu::BufferId flush_owners(gpu::FrameGraph& graph);

  const Instance& record_of(std::uint32_t slot) const { return resident_[slot].record; }
  std::uint32_t flags_of(std::uint32_t slot) const { return resident_[slot].record.flags; }
  std::span<const std::uint32_t> users_of_material(std::uint32_t place) const { return by_material_.of(place); }
  std::span<const std::uint32_t> users_of_mesh(std::uint32_t slot) const { return by_mesh_.of(slot); }
  std::uint32_t id_count() const { return ids_.end(); }

  gpu::DeviceTable<Instance> table;
  gpu::DeviceTable<InstanceDetail> details;
  PosedMeshes posed;
  EarlierPositions earlier_positions;
  std::array<std::uint32_t, INSTANCE_FLAG_COUNT> ids_by_flag{};  ///< How many meshlets the instances with each have.

 private:
  struct Resident {
    Instance record{};
    std::uint32_t generation = 0;
    std::uint32_t label = 0;
    vec3 tint{1};
    MeshId mesh;
    gpu::Range ids;
    dvec3 position{0};
    Aabb bounds;
    std::shared_ptr<const Pose> pose;
    std::shared_ptr<const Mesh> vertices;  ///< Of `mesh`.

    bool has_moved(const InstanceChange& from) const {
      return position != from.position || record.linear != from.linear || pose != from.pose;
    }
  };
  /// Ids from `first` on belong to `instance`.
  struct Claim {
    gpu::Range ids;
    std::uint32_t instance;
  };
  enum Cause : std::uint8_t { object_changed = 1, mesh_changed = 2, material_changed = 4, mesh_recut = 8 };

  void update_instance(const SceneData& scene, Assets& assets, std::uint32_t slot, std::uint8_t causes);
  void set_id_count(std::uint32_t slot, std::uint32_t count);
  void count_ids(std::uint32_t flags, std::uint32_t step);

  ChangeCursor cursor_;
  std::vector<Resident> resident_;
  std::vector<std::uint32_t> changed_;
  std::vector<std::uint8_t> causes_;
  std::vector<std::shared_ptr<InstanceChanges>> readers_;
  UserLists by_mesh_;
  UserLists by_material_;

  gpu::RangeAllocator ids_;
  bool ids_in_order_ = true;
  std::uint32_t last_numbered_ = 0;
  std::vector<Claim> claims_;
  gpu::GrowingBuffer owners_;
};

}  // namespace rushlight::gpu_scene
