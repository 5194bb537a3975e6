#pragma once

#include "gpu_scene/rays/ray_service.hpp"

namespace rushlight::gpu_scene {

/// As trace.glsl has them.
inline constexpr std::uint32_t unfinished = ABSENT - 1;
struct TestRay {
  vec3 origin, direction;
  float reach = 1e30f;
  float start = 0;
  std::uint32_t leaving = ABSENT;
  std::uint32_t unseen_layers = 0;
};

struct Answer {
  std::uint32_t closest, any;  ///< An object's slot, ABSENT or `unfinished`.
  float t;
  int steps;  ///< To find the closest.
  vec3 transmittance;
  std::uint32_t has_transmittance;
};

struct StreamedHit {
  std::uint32_t times_finished;
  std::uint32_t object;  ///< Its slot, ABSENT or `unfinished`.
  std::uint32_t triangle_id;
  float t;
  vec2 uv;
  std::uint32_t from_behind;
};

/// Follows a scene on the GPU as a renderer does, and casts rays at it.
class RayCaster {
 public:
  explicit RayCaster(RayService::Spheres spheres = RayService::Spheres::exact);
  std::vector<Answer> cast(const Scene& scene, const std::vector<TestRay>& rays,
                           std::uint32_t mask = RAY_OPAQUE | RAY_TRANSLUCENT);
  /// The same rays as a stream.
  std::vector<StreamedHit> stream(const Scene& scene, const std::vector<TestRay>& rays,
                                  std::uint32_t mask = RAY_OPAQUE | RAY_TRANSLUCENT, bool any_hit = false);
  /// Takes the variants that a GPU would, on any device.
  RayCaster& specialize() {
    service_.specializes_in_software = true;
    return *this;
  }
  /// As in a real-time sequence, or else in a still.
  void hurry(bool is_in_hurry) { cursor_.is_in_hurry = is_in_hurry; }
  bool has_draft_of(MeshId mesh) const { return world_.assets.meshes[mesh.index].draft != nullptr; }
  /// A frame that has no use for rays.
  void skip(const Scene& scene);

  const gpu::Capabilities& capabilities() const { return graph_.capabilities(); }

  dvec3 origin{0};                             ///< Where rays count from.
  std::optional<int> most_steps;               ///< In place of the service's own.
  std::uint32_t stack_size = 0, features = 0;  ///< At the last cast.

 private:
  std::pair<World, Trees> update(const Scene& scene);

  gpu::FrameGraph& graph_;
  WorldCopy world_;
  WorldCursor cursor_;
  RayService service_;
};

}  // namespace rushlight::gpu_scene
