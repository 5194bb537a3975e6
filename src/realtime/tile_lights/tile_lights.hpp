#pragma once

#include "realtime/fog/media.hpp"
#include "realtime/sampled_light/traced_lights.hpp"
#include "realtime/surfaces/surfaces.hpp"

namespace rushlight::realtime {

/// What kind of frame it is, for passes that learn from earlier ones.
struct Timeline {
  bool is_still = false;
  bool starts_afresh = false;
};

/// Where the pixels need light along their rays. A pass fills it through spans.glsl.
gpu::BufferId add_empty_spans(gpu::FrameGraph& graph, Size size);

/// The traced lamps and emitters that matter to each tile of the picture, for what lies in front of the opaque
/// surfaces. Shaders take `tiles` as LightTiles (tiles.glsl), and count their shadow rays in it.
class TileLights {
 public:
  TileLights(gpu::FrameGraph& graph, const LightTree& tree, const Media& fog, const View& view)
      : graph_(graph), tree_(tree), fog_(fog), view_(view) {}

  /// For the same metres of every ray, with nothing learnt.
  gpu::BufferId cut(vec2 span) const;

  /// Calls `sample(tiles, pass)` for `passes` cuts, each of which learns from the one before, and the first from the
  /// view's last frame. If that kept none under `name`, a pass numbered -1 goes first, only to be learnt from.
  void learn(const char* name, gpu::BufferId spans, const View& before, Timeline timeline, int passes,
             const std::function<void(gpu::BufferId, int)>& sample) const;

 private:
  gpu::BufferId make_tiles() const;
  void add_cut(gpu::BufferId tiles, gpu::BufferId spans, vec2 common_span, gpu::BufferId past,
               const View& before) const;

  gpu::FrameGraph& graph_;
  const LightTree& tree_;
  const Media& fog_;
  View view_;
};

}  // namespace rushlight::realtime
