#pragma once

#include "gpu/device_arrays.hpp"
#include "gpu_scene/assets/meshlets.hpp"
#include "gpu_scene/backlog.hpp"
#include "scene/scene_data.hpp"

namespace rushlight::gpu_scene {

/// The scene's meshes on the GPU. One that comes within a sequence is drawn at once from a draft of its meshlets, and
/// is cut again in the background.
class Meshes {
 public:
  struct Draft {
    std::uint32_t slot;
    int frames_to_rest;  ///< A mesh that is replaced in every frame is never worth cutting again.
  };
  struct Resident {
    gpu::Range place;  ///< In the table of layouts.
    gpu::Range meshlets;
    gpu::Range words;
    MeshLayout layout{};
    RigLayout rig{};
    vec4 sphere{0};
    std::shared_ptr<const MeshletCut> cut;
    std::span<const uvec4> triangles;         ///< Of `cut`, for the trees that rays walk.
    std::span<const std::uint32_t> vertices;  ///< Of `cut`.
    std::shared_ptr<Draft> draft;             ///< While `cut` is one.
  };
  /// Slots.
  struct Changes {
    std::vector<std::uint32_t> replaced;
    std::vector<std::uint32_t> recut;  ///< They have the same triangles, with other ids.
  };

  /// Unless it `takes_drafts`, it leaves none.
  Changes update(gpu::FrameGraph& graph, const SceneData& scene, bool takes_drafts);
  const Resident& operator[](std::uint32_t slot) const { return resident_[slot]; }
  /// Calls `visit(slot)` for each that has had either change since `cursor`.
  template <class Visit>
  void for_each_change(ChangeCursor& cursor, const Visit& visit) const {
    log_.for_each_change(cursor, [&](std::uint32_t slot, auto) { visit(slot); });
  }

  // Posed copies keep their layouts and vertices here too.
  gpu::RangeAllocator places;
  gpu::DeviceTable<MeshLayout> layouts;
  gpu::DeviceHeap meshlets{sizeof(Meshlet)};
  gpu::DeviceHeap words{sizeof(std::uint32_t)};

 private:
  void release(std::uint32_t slot);
  void send(gpu::FrameGraph& graph, const SceneData& scene, std::uint32_t slot, std::shared_ptr<const MeshletCut> cut);
  void start_recuts(const SceneData& scene, bool of_all);

  ChangeCursor cursor_;
  Slots<MeshId, bool> log_{"mesh"};
  Backlog<Draft, MeshletCut> backlog_;
  std::vector<std::weak_ptr<Draft>> resting_;
  std::vector<Resident> resident_;
};

}  // namespace rushlight::gpu_scene
