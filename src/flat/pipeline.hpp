#pragma once

#include "flat/bounce/bounce.hpp"
#include "flat/lighting/light_pass.hpp"
#include "flat/occluders/walls.hpp"
#include "flat/post/palette.hpp"
#include "rushlight/flat/renderer.hpp"

namespace rushlight::flat {

/// What a frame is made from, and where it goes. Strides are not 0.
struct Job {
  const SceneData& scene;
  const View& view;
  const Surfaces* surfaces = nullptr;  ///< In place of the scene's art.
  const Pixels* target = nullptr;
  const LinearPixels* light_map = nullptr;  ///< In place of a target.

  /// With no output, the frame is kept for art() and lit().
  bool has_output() const { return target || light_map; }
};

/// The 2D frame. Each band of rows goes from art to finished pixels on one thread, unless bounce light needs them all.
class Pipeline {
 public:
  void run(const Job& job);

  const ArtPlanes& art() const { return art_; }
  const LitFrame& lit() const { return lit_; }
  /// Null if the last frame had none.
  const Bounce* bounce() const { return bounces_ ? &bounce_ : nullptr; }
  const Stats& stats() const { return stats_; }

 private:
  /// One thread's memory.
  struct Worker {
    LightScratch scratch;
    std::array<BlockLight, patch_blocks> blocks;
    std::vector<const Lamp*> lamps;
    WallRasterizer wall_rasterizer;
    std::vector<BlockMask> walls;
    Plane resolved;
    PaletteMapper palette;
    Stats stats;
  };

  void place_view(const Job& job);
  void list_art(const Job& job);
  void prepare_workers(const Job& job);
  void compose(const Job& job, int band, Worker& worker);
  void light(const Job& job, int band, Worker& worker);
  void resolve(const Job& job, std::span<const BlockLight> blocks, ivec2 corner, Worker& worker) const;
  void write(const Job& job, int band, Worker& worker) const;

  Viewport viewport_;
  ivec2 crop_{0};  ///< The output pixels to the left of the target, and above it.
  DrawList draws_, earlier_draws_;
  ArtPlanes art_;
  std::uint32_t texels_identity_ = 0;
  bool art_is_whole_ = false;  ///< Whether `art_` holds all of `draws_`.
  bool reuses_art_ = false, bounces_ = false, keeps_light_ = false;
  LightList lights_;
  LitFrame lit_;
  Bounce bounce_;
  ThreadPool threads_;
  std::vector<Worker> workers_;
  Stats stats_;
};

}  // namespace rushlight::flat
