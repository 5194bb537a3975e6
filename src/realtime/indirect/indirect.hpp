#pragma once

#include "realtime/environment/sky.hpp"
#include "realtime/paths/paths.hpp"
#include "realtime/reflective_shadows/reflective_shadows.hpp"

namespace rushlight::realtime {

/// Bounce light, and how much of the sky each surface sees, from a few short paths in each frame.
class ProbeCache {
 public:
  struct Inputs {
    const Job& job;
    const World& world;
    const Surfaces& surfaces;
    const Sky& sky;
    const PathScene* scene;  ///< Null if only `reflective_maps` give any light.
    std::span<const ReflectiveShadowMap> reflective_maps;
    std::uint32_t round, rounds;  ///< They share the job's paths.
  };

  /// Returns what indirect_light_at() reads (ambient.glsl).
  gpu::ImageId update(gpu::FrameGraph& graph, const Inputs& inputs);

 private:
  bool notices_change(const World& world, const Job& job);
  void trace(gpu::FrameGraph& graph, const Inputs& inputs, const Probes& probes, std::uint32_t paths);

  ProbeGrid grid_{};
  std::uint32_t paths_traced_ = 0;
  int frames_unchanged_ = 0;
  ChangeCursor lights_seen_, textures_seen_, materials_seen_;
  Affine camera_seen_;
  SettingValues settings_seen_;
};

}  // namespace rushlight::realtime
