#pragma once

#include <map>

#include "gpu_scene/assets/meshes.hpp"

namespace rushlight::gpu_scene {

/// For one frame's motion, where vertices were that the GPU no longer has: their mesh has been given new ones, or their
/// instance has gained or lost its pose.
class EarlierPositions {
 public:
  /// Frees those of the last frame.
  void clear(Meshes& meshes);
  /// Returns their place in the heap of words, in the order of `now`, which has the same triangles. `pose` may be null.
  std::uint32_t send(gpu::FrameGraph& graph, Meshes& meshes, const Meshes::Resident& now, const Mesh& earlier,
                     const Pose* pose);

 private:
  std::map<std::tuple<const Meshes::Resident*, const Mesh*, const Pose*>, gpu::Range> sent_;
};

}  // namespace rushlight::gpu_scene
