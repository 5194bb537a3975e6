#pragma once

#include "realtime/bounce/bounce.hpp"
#include "realtime/environment/sky.hpp"
#include "realtime/rays/paths.hpp"
#include "view/light_follower.hpp"

namespace rushlight::realtime {

/// Bounce light, and how much of the sky each surface sees, from a few short paths in each frame.
class ProbeCache {
 public:
  struct Inputs {
    const Job& job;
    const World& world;
    const Surfaces& surfaces;
    const Motion& motion;
    const Sky& sky;
    const PathScene* scene;  ///< Null if only `bouncers` give any light.
    std::span<const Bouncer> bouncers;
    std::uint32_t round, rounds;  ///< They share the job's paths.
  };

  /// Returns what surroundings_at() reads (ambient.glsl).
  gpu::ImageId follow(gpu::FrameGraph& graph, const Inputs& inputs);

 private:
  bool notices_change(const World& world, const Job& job);
  void trace(gpu::FrameGraph& graph, const Inputs& inputs, const Probes& probes, std::uint32_t paths);

  std::shared_ptr<gpu::Buffer> now_, before_;
  ProbeGrid grid_{};
  std::uint32_t paths_traced_ = 0;
  int frames_unchanged_ = 0;
  ChangeCursor lights_seen_, textures_seen_, materials_seen_;
  LightFollower camera_lights_;
  SettingValues settings_seen_;
};

}  // namespace rushlight::realtime
