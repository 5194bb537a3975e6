#pragma once

#include "gpu_scene/lights/light_tree.hpp"
#include "realtime/environment/sky.hpp"
#include "realtime/indirect/indirect.hpp"
#include "realtime/outputs.hpp"
#include "realtime/radiance_cache/radiance_cache.hpp"
#include "realtime/sampled_light/sampled_light.hpp"
#include "realtime/shadows/shadows.hpp"

namespace rushlight::realtime {

/// One scene on the GPU, for all of its views.
struct WorldState {
  WorldCopy geometry;
  LightsCopy lights;
  LightTreeCopy light_tree;
  RayService rays;
  std::weak_ptr<RadianceCache> radiance_cache;  ///< The one that its sequences share.
};

/// What lasts from one frame of a view to its next.
struct ViewState {
  WorldCursor cursor;
  gpu::History history;
  VisibilityHistory seen;
  ShadowCache shadows;
  SampledLight sampled_light;
  FinalGather gather;
  std::shared_ptr<RadianceCache> radiance_cache;  ///< After a still, it may be another.
  double seconds = 0;                             ///< The scene's time at the last still, plus what has elapsed since.
  std::uint32_t tick = 0;                         ///< Frames since the last still began.
  std::optional<Projection> last_projection;
  SceneChanges changes;
};

/// How many frames a job takes: a still is the mean of several.
std::uint32_t rounds_for(const Job& job);

/// One of those frames.
struct FrameContext {
  gpu::FrameGraph& graph;
  SkyFilter& sky_filter;
  WorldState& world;
  ViewState& view;
  const Job& job;
  std::uint32_t round;
  Outputs& outputs;

  bool is_still() const { return !job.elapsed_seconds; }
  bool starts_afresh() const { return is_still() && round == 0; }
  bool has_taa() const { return job.settings.antialiasing == Antialiasing::taa; }
};

/// Adds all of its passes.
void add_frame(const FrameContext& frame);

}  // namespace rushlight::realtime
