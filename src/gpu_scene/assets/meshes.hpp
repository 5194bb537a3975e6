#pragma once

#include "gpu/device_arrays.hpp"
#include "gpu_scene/assets/meshlets.hpp"
#include "scene/scene_data.hpp"

namespace rushlight::gpu_scene {

/// The scene's meshes on the GPU.
class Meshes {
 public:
  struct Resident {
    gpu::Range place;  ///< In the table of layouts.
    gpu::Range meshlets;
    gpu::Range words;
    MeshLayout layout{};
    RigLayout rig{};
    vec4 sphere{0};
    std::vector<uvec4> triangles;         ///< As in PackedMesh, for the trees that rays walk.
    std::vector<std::uint32_t> vertices;  ///< As in PackedMesh.
  };

  /// Returns the slots that changed.
  std::vector<std::uint32_t> update(gpu::FrameGraph& graph, const SceneData& scene);
  const Resident& operator[](std::uint32_t slot) const { return resident_[slot]; }

  // Posed copies keep their layouts and vertices here too.
  gpu::RangeAllocator places;
  gpu::DeviceTable<MeshLayout> layouts;
  gpu::DeviceHeap meshlets{sizeof(Meshlet)};
  gpu::DeviceHeap words{sizeof(std::uint32_t)};

 private:
  ChangeCursor cursor_;
  std::vector<Resident> resident_;
};

}  // namespace rushlight::gpu_scene
