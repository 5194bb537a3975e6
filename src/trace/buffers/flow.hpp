#pragma once

#include "scene/puppet.hpp"
#include "trace/lights/lights.hpp"
#include "view/backend.hpp"

namespace rushlight::trace {

/// One picture whose flow is wanted.
struct FlowView {
  Projection camera;
  std::function<Projection(const SceneData& next)> next_camera;  ///< It is given the scene as it stands then.
  std::span<const float> depths;  ///< The labels that some renderer drew through `camera`.
  std::span<const std::uint32_t> ids;
  Image flow, occlusion;  ///< They are filled in.
};

/// Forward optical flow, for any renderer. A ray finds the triangle at the depth that each pixel was given. The point
/// goes where that triangle is at the next moment, and a ray from the next camera tells whether it can be seen there.
class FlowFinder {
 public:
  /// `has_exact_spheres` says how the renderer draws them.
  explicit FlowFinder(bool has_exact_spheres) : puppet_(has_exact_spheres) {}

  /// `now` and `next_state` are states of one scene, the same on every call. With no `next_state`, the clock moves on
  /// by `seconds`. One hierarchy serves both moments, and all the views.
  void find(const SceneData& now, const SceneData* next_state, double seconds, const SettingValues& settings,
            std::span<FlowView> views);

 private:
  void stand_as(const SceneData& state, const SceneData& other);
  Puppet puppet_;
  World world_;
  Lights lights_;
};

}  // namespace rushlight::trace
