#pragma once

#include "gpu/device_arrays.hpp"
#include "gpu_scene/assets/textures.hpp"
#include "gpu_scene/billboards/records.h"
#include "view/projection.hpp"

namespace rushlight::gpu_scene {

/// The scene's billboards in this frame's graph. Shaders take it as `Billboards` (billboards.glsl).
/// With a `count` of 0 it has no buffers.
struct BillboardSets {
  gpu::BufferId sets, values;
  std::uint32_t count = 0;
  Aabb lit_bounds;  ///< Of the centres of those that may scatter light.

  void declare(gpu::Pass& pass) const { pass.read(sets, values); }
  /// For positions that count from `origin`.
  BillboardEye eye_of(const Projection& camera, dvec3 origin) const;
};

/// Keeps one scene's billboards on the GPU. A set's arrays are sent when they change.
class BillboardsCopy {
 public:
  /// Call it between the update of the textures and their flush.
  BillboardSets update(gpu::FrameGraph& graph, const SceneData& scene, Textures& textures);

 private:
  struct Resident {
    std::shared_ptr<const BillboardValues> values;
    gpu::Range place;
  };

  ChangeCursor cursor_;
  std::vector<Resident> resident_;
  gpu::DeviceHeap heap_{sizeof(float)};
};

}  // namespace rushlight::gpu_scene
