#pragma once

#include "gpu_scene/lights/light_tree.hpp"
#include "realtime/billboards/billboard_light.hpp"
#include "realtime/environment/sky.hpp"
#include "realtime/indirect/indirect.hpp"
#include "realtime/lens/lens_faces.hpp"
#include "realtime/outputs.hpp"
#include "realtime/radiance_cache/radiance_cache.hpp"
#include "realtime/sampled_light/sampled_light.hpp"
#include "realtime/translucent/layer_room.hpp"
#include "realtime/upscaling/resolution.hpp"
#include "realtime/view_group.hpp"

namespace rushlight::realtime {

/// One scene on the GPU, for all of its views.
struct WorldState {
  WorldCopy geometry;
  LightsCopy lights;
  LightTreeCopy light_tree;
  RayService rays;
  LayerRoom layer_room;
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
  BillboardLight billboard_light;
  std::shared_ptr<RadianceCache> radiance_cache;  ///< After a still, it may be another.
  double seconds = 0;                             ///< The scene's time at the last still, plus what has elapsed since.
  std::uint32_t tick = 0;                         ///< Frames since the last still began.
  std::optional<Projection> last_projection;      ///< At the picture's size.
  Size last_drawn_size;
  DynamicResolution resolution;
  SceneChanges changes;
  // For a lens that bends straight lines. Each face is a view of its own.
  LensFaces lens;
  std::array<std::unique_ptr<ViewState>, LensFaces::most> faces;
};

inline constexpr std::uint32_t jitter_cycle = 16;

/// How many frames a job takes: a still is the mean of several.
std::uint32_t rounds_for(const Job& job);

/// A lens's picture, which its faces add their light and their readings to.
struct LensPicture {
  const Projection& camera;
  bool is_cube;
  gpu::ImageId light, unlit;
  gpu::BufferId histogram;
};

/// One of those frames.
struct FrameContext {
  gpu::FrameGraph& graph;
  SkyFilter& sky_filter;
  WorldState& world;
  ViewState& view;
  const Job& job;
  std::uint32_t round;
  Outputs& outputs;
  ViewGroup* group = nullptr;   ///< Null for a view that is drawn alone.
  LensPicture* lens = nullptr;  ///< Null but for a face.
  double scale = 1;
  /// In a frame that is drawn smaller than its picture, the job as it was before its projection was scaled.
  const Job* unscaled_job = nullptr;

  bool is_still() const { return !job.elapsed_seconds; }
  bool starts_afresh() const { return is_still() && round == 0; }
  bool has_taa() const { return job.settings.antialiasing == Antialiasing::taa; }
  const Job& full_job() const { return unscaled_job ? *unscaled_job : job; }
  FrameContext at_full_size() const {
    return {graph, sky_filter, world, view, full_job(), round, outputs, group, lens};
  }
  /// How far its picture is shifted, in the pixels that are drawn.
  dvec2 jitter() const;
};

/// Adds all of its passes.
void add_frame(const FrameContext& frame);
/// The same for every round of a job, from the first. It calls `submit` when the graph has no room for the next.
void add_rounds(const FrameContext& first, const std::function<void()>& submit);

// For the kinds of frame that add_frame() chooses between.

/// It draws at the frame's `scale`.
void add_scaled_frame(const FrameContext& frame);
void add_pinhole_frame(const FrameContext& frame);
void add_lens_frame(const FrameContext& frame);
/// For rays that count from the camera.
Trees add_trees(const FrameContext& frame);
/// `last_camera` is the view's in its last frame.
void add_wanted_labels(const FrameContext& frame, World world, const Lights& lights, const Projection& last_camera);

}  // namespace rushlight::realtime
