#pragma once

#include "realtime/shadows/atlas.hpp"
#include "realtime/shadows/cascades.hpp"
#include "realtime/shadows/lamp_shadows.hpp"

namespace rushlight::realtime {

/// This frame's shadow maps. Shaders read them through shadows.glsl.
struct Shadows {
  gpu::BufferId header, lamps, cascades, tints;
  gpu::ImageId atlas;
  bool any = false;
  std::vector<LightShare> mapped_lamps, mapped_suns;
  bool leaves_lamps_to_rays = false;  ///< Whether a lamp that may reach into the view has less than its whole share.

  void declare(gpu::Pass& pass) const { pass.read(header, lamps, cascades, tints).read("shadow_atlas", atlas); }
};

/// Keeps one scene's shadow maps, and redraws those that are both stale and needed.
class ShadowCache {
 public:
  /// `afresh` forgets which lights had shadows and where. It counts what it draws in `stats`.
  Shadows update(gpu::FrameGraph& graph, const World& world, const Job& job, Rasterizer rasterizer, bool afresh,
                 FrameStats& stats);

 private:
  struct Plan {
    explicit Plan(int side) : atlas_side(side), tiles(side) {}

    int atlas_side;
    Tiles tiles;
    Cascades cascades;
    LampShadows lamps;
  };

  Shadows publish(gpu::FrameGraph& graph, const Job& job);

  std::optional<Plan> plan_;
  std::optional<Atlas> atlas_;
};

}  // namespace rushlight::realtime
