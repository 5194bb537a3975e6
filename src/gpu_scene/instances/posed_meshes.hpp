#pragma once

#include <unordered_map>

#include "gpu_scene/assets/meshes.hpp"
#include "gpu_scene/instances/posing.h"

namespace rushlight::gpu_scene {

/// The vertices of skinned, morphed and displaced instances. Each is posed once, when its pose changes, for all passes.
class PosedMeshes {
 public:
  /// Returns the posed copy's place in the table of layouts.
  std::uint32_t pose(Meshes& meshes, std::uint32_t instance, const Meshes::Resident& rest,
                     const std::shared_ptr<const Pose>& pose);
  /// The place of a posed instance's positions in the heap of words.
  std::uint32_t positions_now(std::uint32_t instance, const Meshes::Resident& rest) const {
    const Copy& copy = copies_.at(instance);
    return copy.positions(copy.current, rest);
  }
  /// The place of a posed instance's positions in an earlier pose. They hold until the next call for that instance.
  std::uint32_t positions_in(std::uint32_t instance, const Meshes::Resident& rest,
                             const std::shared_ptr<const Pose>& earlier);
  /// Call it too when the instance's mesh changes.
  void release(Meshes& meshes, std::uint32_t instance);
  void flush(gpu::FrameGraph& graph, gpu::BufferId words, const std::shared_ptr<const gpu::ShaderEditor>& code);

 private:
  struct Copy {
    gpu::Range place;
    gpu::Range words;
    std::array<std::shared_ptr<const Pose>, 2> poses;  ///< Of its two sets of positions.
    int current = 0;

    std::uint32_t positions(int set, const Meshes::Resident& rest) const {
      return words.first + 3 * set * rest.rig.vertex_count;
    }
  };

  void add_job(const Meshes::Resident& rest, const MeshLayout& posed, const Pose& pose);

  std::unordered_map<std::uint32_t, Copy> copies_;
  std::vector<PoseJob> jobs_;
  std::vector<uvec2> groups_;  // A job, and a first vertex.
  std::vector<float> floats_;
};

}  // namespace rushlight::gpu_scene
