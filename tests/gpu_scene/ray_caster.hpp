#pragma once

#include "gpu_scene/rays/ray_service.hpp"

namespace rushlight::gpu_scene {

/// As trace.glsl has them.
inline constexpr std::uint32_t unfinished = ABSENT - 1;
struct TestRay {
  vec3 origin, direction;
  float reach = 1e30f;
};

struct Answer {
  std::uint32_t closest, any;  ///< An object's slot, ABSENT or `unfinished`.
  float t;
  int steps;  ///< To find the closest.
  vec3 transmittance;
  std::uint32_t has_transmittance;
};

/// Follows a scene on the GPU as a renderer does, and casts rays at it.
class RayCaster {
 public:
  RayCaster();
  std::vector<Answer> cast(const Scene& scene, const std::vector<TestRay>& rays,
                           std::uint32_t mask = RAY_OPAQUE | RAY_TRANSLUCENT);
  /// A frame that has no use for rays.
  void skip(const Scene& scene);

  std::optional<int> most_steps;  ///< In place of the service's own.
  std::uint32_t stack_size = 0;   ///< At the last cast.

 private:
  gpu::FrameGraph& graph_;
  WorldCopy world_;
  WorldCursor cursor_;
  RayService service_;
};

}  // namespace rushlight::gpu_scene
