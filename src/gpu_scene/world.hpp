#pragma once

#include <bit>

#include "gpu_scene/billboards/billboards.hpp"
#include "gpu_scene/code/code_program.hpp"
#include "gpu_scene/decals/decals.hpp"
#include "gpu_scene/instances/instances.hpp"

namespace rushlight::gpu_scene {

/// The number of WITH_RARE_LAYERS, in optics/material.h.
inline constexpr int rare_layers_variant = 8;
/// That of `has_decals`, in decals/decals.glsl. Only the passes that are to show decals set it.
inline constexpr int decals_variant = 10;

/// The scene's geometry and materials in this frame's graph. Shaders take it as `World` (world.glsl).
struct World {
  gpu::BufferId instances, details, owners, meshes, meshlets, words, materials;
  TexturePools textures;
  Decals decals;
  BillboardSets billboards;  ///< Passes declare them apart.

  std::uint32_t frame = 0;  ///< It counts the frames of all views, from 1.
  std::uint32_t instance_count = 0;
  std::uint32_t id_count = 0;
  std::array<std::uint32_t, INSTANCE_FLAG_COUNT> ids_by_flag{};
  std::uint32_t texture_pools = 0;  ///< The first VARIANT of a shader that reads maps.
  bool has_masked_lights = false;
  // Since the view's last frame.
  std::span<const CasterChange> caster_changes;
  bool has_changed_instances = false;
  bool takes_drafts = false;  ///< Whether new geometry may have quick meshlets and trees, until better ones are built.
  std::shared_ptr<const gpu::ShaderEditor> code;  ///< The scene's shaders. Null if it has none.

  /// No fewer than the meshlets of the instances that have any of these.
  std::uint32_t ids_with(std::uint32_t any_flag) const {
    std::uint32_t count = 0;
    for (; any_flag != 0; any_flag &= any_flag - 1) count += ids_by_flag[std::countr_zero(any_flag)];
    return count;
  }
  bool has(std::uint32_t any_flag) const { return ids_with(any_flag) > 0; }

  void declare(gpu::Pass& pass) const {
    pass.read(instances, details, owners, meshes, meshlets, words, materials, decals.placed, decals.tree, textures);
    pass.variant_at(rare_layers_variant, has(RARE_LAYERS));
    pass.edited_by(code);
  }
};

/// How far one view has followed a WorldCopy.
struct WorldCursor {
  std::shared_ptr<InstanceChanges> changes;  ///< Null before its first frame.
  std::vector<CasterChange> caster_changes;
  /// Cursors that have the same one, above 0, last saw the scene in the same state.
  std::uint32_t moment = 0;
  bool is_in_hurry = false;  ///< Set it for a frame of a real-time sequence.
};

/// Keeps a copy of one scene's geometry and materials on the GPU, for any number of views.
class WorldCopy {
 public:
  /// Sends what changed since any view's last frame, and the motion since this view's. `afresh` leaves no trace of how
  /// the scene was edited.
  World update(gpu::FrameGraph& graph, const SceneData& scene, WorldCursor& view, bool afresh);
  /// What the last update returned.
  const World& latest() const { return latest_; }

  Assets assets;
  Instances instances;

 private:
  void update_code(const SceneData& scene);

  std::shared_ptr<const CodeProgram> code_;
  ChangeCursor shader_cursor_;
  std::uint32_t frame_ = 0;
  DecalsCopy decals_;
  BillboardsCopy billboards_;
  World latest_;
};

}  // namespace rushlight::gpu_scene
