#pragma once

#include "gpu_scene/assets/materials.hpp"
#include "gpu_scene/assets/meshes.hpp"

namespace rushlight::gpu_scene {

/// What a scene's objects are made of, on the GPU. Each is sent when it changes, however many objects and views use it.
struct Assets {
  /// Those whose objects must be looked at again.
  struct Changes {
    Meshes::Changes meshes;
    std::vector<std::uint32_t> materials;
  };

  Changes update(gpu::FrameGraph& graph, const SceneData& scene, bool takes_drafts) {
    return {meshes.update(graph, scene, takes_drafts), materials.update(graph, scene, textures, meshes.words)};
  }

  Meshes meshes;
  Textures textures;
  Materials materials;
};

}  // namespace rushlight::gpu_scene
