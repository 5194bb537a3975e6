#pragma once

#include "gpu/device_arrays.hpp"
#include "scene/scene_data.hpp"

namespace rushlight::gpu_scene {

/// The scene's decals in this frame's graph: see records.h.
struct Decals {
  gpu::BufferId placed, tree;
  bool any = false;  ///< It stays true once the scene has had one, so that shaders change only once.
};

/// Keeps one scene's decals on the GPU. All are sent again when one changes.
class DecalsCopy {
 public:
  Decals update(gpu::FrameGraph& graph, const SceneData& scene);

 private:
  ChangeCursor cursor_;
  gpu::GrowingBuffer placed_, tree_;
};

}  // namespace rushlight::gpu_scene
