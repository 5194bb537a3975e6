#pragma once

#include <chrono>
#include <utility>

#include "flat/bounce/bounce.hpp"
#include "flat/lighting/light_pass.hpp"
#include "flat/lighting/packed_light.hpp"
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

class Stopwatch {
 public:
  /// The milliseconds since the last lap.
  double lap() {
    const auto last = std::exchange(last_, std::chrono::steady_clock::now());
    return std::chrono::duration<double, std::milli>(last_ - last).count();
  }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

#ifdef __EMSCRIPTEN__
/// A browser's clock is too slow and too coarse to time batches of blocks.
struct BatchStopwatch {
  static double lap() { return 0; }
};
#else
using BatchStopwatch = Stopwatch;
#endif

/// The 2D frame. Each band of rows goes from art to finished pixels on one thread, unless bounce light needs them all.
///
/// The frame is a little larger than the view, so that its blocks keep to the world. They then match the tiles of most
/// maps, and its art stays the same while the view scrolls within a block.
class Pipeline {
 public:
  void run(const Job& job);

  /// The part of the frame that is shown.
  Rect view() const { return view_; }
  const ArtPlanes& art() const { return art_; }
  const LitFrame& lit() const { return lit_; }
  /// Null if the last frame had none.
  const Bounce* bounce() const { return bounces_ ? &bounce_ : nullptr; }
  const Stats& stats() const { return stats_; }

 private:
  /// This many blocks are lit, and then resolved: few enough for the nearest cache, and enough to time.
  static constexpr int batch_blocks = 6;

  /// One thread's memory.
  struct Worker {
    ArtPlanes art;  ///< One band, in a frame that does not keep its art.
    LightScratch scratch;
    std::array<BlockLight, batch_blocks> blocks;
    WallRasterizer wall_rasterizer;
    std::vector<BlockMask> walls;
    Plane resolved;
    PaletteMapper palette;
    Stats stats;
    BatchStopwatch clock;
  };

  void place_view(const Job& job);
  void plan(const Job& job);
  ArtPlanes& art_of(Worker& worker) { return keeps_art_ ? art_ : worker.art; }
  void prepare_workers(const Job& job);
  template <class Work>
  void for_each_band(int count, const Work& work);
  void compose(const Job& job, int band, Worker& worker);
  void light(const Job& job, int band, Worker& worker);
  void add_bounce(const Job& job, int band, Worker& worker);
  BlockLight& block_at(const Job& job, ivec2 block, Worker& worker);
  void resolve(const Job& job, const BlockLight& light, ivec2 block, Worker& worker);
  void write(const Job& job, int band, Worker& worker) const;

  Viewport viewport_;
  vec2 earlier_origin_{0};
  Rect view_;
  ivec2 crop_{0};        ///< The output pixels of the view to the left of the target, and above it.
  ivec2 lit_blocks_{0};  ///< From the top left. The rest of the frame is not needed.
  DrawList draws_, earlier_draws_;
  ArtPlanes art_;
  std::uint32_t texels_identity_ = 0;
  bool art_is_whole_ = false;  ///< Whether `art_` holds all of `draws_`.
  bool bounces_ = false, keeps_art_ = false, reuses_art_ = false;
  bool writes_blocks_ = false;  ///< Whether blocks go straight to the target, with no effects on their rows.
  LightList lights_;
  LitFrame lit_;
  PackedLight packed_light_;  ///< A frame's direct light, while it waits for its bounce light.
  Bounce bounce_;
  ThreadPool threads_;
  std::vector<Worker> workers_;
  Stats stats_;
};

}  // namespace rushlight::flat
