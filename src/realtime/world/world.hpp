#pragma once

#include <bit>

#include "realtime/world/instances.hpp"

namespace rushlight::realtime {

/// The scene's geometry and materials in this frame's graph. Shaders take it as `World` (world.glsl).
struct World {
  gpu::BufferId instances, details, owners, meshes, meshlets, words, materials;
  std::array<gpu::ImageId, TEXTURE_POOLS> textures;

  std::uint32_t frame = 0;  ///< It counts from 1.
  std::uint32_t instance_count = 0;
  std::uint32_t id_count = 0;
  std::array<std::uint32_t, INSTANCE_FLAG_COUNT> ids_by_flag{};
  std::uint32_t texture_pools = 0;  ///< The first VARIANT of a shader that reads maps.
  std::span<const CasterChange> caster_changes;
  std::span<const std::uint32_t> changed_instances;
  const Meshes* mesh_records = nullptr;
  const Instances* instance_records = nullptr;

  /// No fewer than the meshlets of the instances that have any of these.
  std::uint32_t ids_with(std::uint32_t any_flag) const {
    std::uint32_t count = 0;
    for (; any_flag != 0; any_flag &= any_flag - 1) count += ids_by_flag[std::countr_zero(any_flag)];
    return count;
  }
  bool has(std::uint32_t any_flag) const { return ids_with(any_flag) > 0; }

  void declare(gpu::Pass& pass) const {
    pass.read(instances, details, owners, meshes, meshlets, words, materials);
    for (const gpu::ImageId pool : textures) pass.read(pool);
  }
};

/// Keeps a copy of one scene's geometry and materials on the GPU.
class WorldCopy {
 public:
  /// Sends what changed. `afresh` leaves no trace of the order in which the scene was edited.
  World follow(gpu::FrameGraph& graph, const SceneData& scene, bool afresh);

 private:
  Meshes meshes_;
  Textures textures_;
  Materials materials_;
  Instances instances_;
  std::uint32_t frame_ = 0;
};

}  // namespace rushlight::realtime
