#pragma once

#include "realtime/shadows/atlas.hpp"
#include "realtime/shadows/cascades.hpp"
#include "realtime/shadows/map_policy.hpp"

namespace rushlight::realtime {

/// This frame's shadow maps. Shaders read them through shadows.glsl.
struct Shadows {
  gpu::BufferId header, lamps, cascades, tints;
  gpu::ImageId atlas;
  bool any = false;
  /// The lights that are not left to the sampled pass. Those that cast no shadow come last.
  std::vector<LightShare> clustered_lamps, clustered_suns;
  std::uint32_t casting_suns = 0;  ///< How many of those suns cast shadows.
  /// From this distance on, opaque surfaces take the clustered suns' shadows from rays.
  std::optional<float> sun_rays_start;
  bool leaves_lamps_to_rays = false;  ///< Whether a lamp that may reach into the view has less than its whole share.

  void declare(gpu::Pass& pass) const { pass.read(header, lamps, cascades, tints).read("shadow_atlas", atlas); }
};

/// What the rest of a frame does with lights.
struct ShadowUses {
  bool lights_the_air = false;     ///< Fog, dust or translucent surfaces.
  bool samples_triangles = false;  ///< Emissive ones.
  std::uint32_t suns = 0;          ///< With the bright parts of the environment, which are always sampled.
};

/// Keeps one scene's shadow maps, and redraws those that are both stale and needed.
class ShadowCache {
 public:
  /// Brings the maps up to date for some cameras, which share those of the lamps. `afresh` forgets which lights had
  /// shadows and where. It counts what it draws in `stats`.
  void update(gpu::FrameGraph& graph, const World& world, const Job& job, std::span<const Projection> cameras,
              Rasterizer rasterizer, ShadowUses uses, bool afresh, FrameStats& stats);
  /// For the camera that had this place among them.
  Shadows publish(gpu::FrameGraph& graph, const Job& job, std::size_t place);
  void clear() {
    plan_.reset();
    atlas_.reset();
  }

 private:
  struct Plan {
    explicit Plan(int side) : atlas_side(side), tiles(side) {}

    int atlas_side;
    Tiles tiles;
    MapPolicy policy;
    std::vector<Cascades> cascades;  ///< For each camera.
    LampShadows lamps;
  };

  /// Returns the faces of their cascades.
  std::vector<Face*> plan_suns(const World& world, const Job& job, std::span<const Projection> cameras,
                               ShadowUses uses);

  LightCensus census_;
  std::optional<Plan> plan_;
  std::optional<Atlas> atlas_;
};

}  // namespace rushlight::realtime
