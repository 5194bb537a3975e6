#pragma once

#include "realtime/world/materials.hpp"
#include "realtime/world/posed_meshes.hpp"
#include "realtime/world/user_lists.hpp"

namespace rushlight::realtime {

/// A place where a shadow caster was, or now is.
struct CasterChange {
  Aabb bounds;
  std::uint32_t flags;  ///< The instance's.
};

/// The scene's objects on the GPU.
class Instances {
 public:
  struct Sources {
    const SceneData& scene;
    Meshes& meshes;
    const Materials& materials;
    std::uint32_t frame;
  };

  /// The lists are what Meshes::follow() and Materials::follow() returned.
  void follow(const Sources& sources, std::span<const std::uint32_t> meshes, std::span<const std::uint32_t> materials);
  /// Numbers the meshlets in the order of the objects' slots, as a new renderer would, so that depth ties fall alike.
  void renumber();
  /// Sends the table of each meshlet id's instance.
  gpu::BufferId flush_owners(gpu::FrameGraph& graph);

  std::uint32_t flags_of(std::uint32_t slot) const { return resident_[slot].record.flags; }
  std::uint32_t id_count() const { return ids_.end(); }

  gpu::DeviceTable<Instance> table;
  gpu::DeviceTable<InstanceDetail> details;
  PosedMeshes posed;
  std::array<std::uint32_t, INSTANCE_FLAG_COUNT> ids_by_flag{};  ///< How many meshlets the instances with each have.
  std::vector<CasterChange> caster_changes;                      ///< In the last follow().
  std::vector<std::uint32_t> changed;                            ///< Their slots, likewise.

 private:
  struct Resident {
    Instance record{};
    std::uint32_t generation = 0;
    std::uint32_t label = 0;
    MeshId mesh;
    gpu::Range ids;
    dvec3 position{0};
    Aabb bounds;
    std::shared_ptr<const Pose> pose;
  };
  /// Ids from `first` on belong to `instance`.
  struct Claim {
    gpu::Range ids;
    std::uint32_t instance;
  };
  enum Cause : std::uint8_t { object_changed = 1, mesh_changed = 2, material_changed = 4 };

  void update(const Sources& sources, std::uint32_t slot, std::uint8_t causes);
  void set_id_count(std::uint32_t slot, std::uint32_t count);
  void count_ids(std::uint32_t flags, std::uint32_t step);

  ChangeCursor cursor_;
  std::vector<Resident> resident_;
  std::vector<std::uint8_t> causes_;
  UserLists by_mesh_;
  UserLists by_material_;

  gpu::RangeAllocator ids_;
  bool ids_in_order_ = true;
  std::uint32_t last_numbered_ = 0;
  std::vector<Claim> claims_;
  gpu::GrowingBuffer owners_;
};

}  // namespace rushlight::realtime
