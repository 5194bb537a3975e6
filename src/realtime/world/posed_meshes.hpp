#pragma once

#include <unordered_map>

#include "realtime/world/meshes.hpp"
#include "realtime/world/posing.h"

namespace rushlight::realtime {

/// The vertices of skinned and morphed instances. Each is posed once, when its pose changes, for all passes.
class PosedMeshes {
 public:
  struct Posed {
    std::uint32_t mesh;                ///< Its place in the table of layouts.
    std::uint32_t previous_positions;  ///< ABSENT at first.
  };

  Posed pose(Meshes& meshes, std::uint32_t instance, const Meshes::Resident& rest, const Pose& pose);
  /// Call it too when the instance's mesh changes.
  void release(Meshes& meshes, std::uint32_t instance);
  void flush(gpu::FrameGraph& graph, gpu::BufferId words);

 private:
  struct Copy {
    gpu::Range place;
    gpu::Range words;
    bool second_positions = false;
  };

  std::unordered_map<std::uint32_t, Copy> copies_;
  std::vector<PoseJob> jobs_;
  std::vector<uvec2> groups_;  // A job, and a first vertex.
  std::vector<float> floats_;
};

}  // namespace rushlight::realtime
