#pragma once

#include "flat/bounce/medium.hpp"
#include "flat/lighting/lit_frame.hpp"
#include "flat/occluders/edges.hpp"
#include "flat/thread_pool.hpp"

namespace rushlight::flat {

/// Light from lit surfaces and from emission, on a coarse grid that keeps to the world. The floor is a thin haze that
/// shines with the light it reflects; walls and glowing texels are opaque. A frame calls these in their order.
class Bounce {
 public:
  /// The pixels of the cells that a view needs. They are as many wherever it lies, so scrolling allocates nothing.
  static Rect cells_over(Rect view);

  /// The frame has its walls.
  void start(Rect view, const ArtPlanes& art, const LitFrame& frame, const EdgeList& edges, const Look& look);
  /// For each block over those cells, on any thread.
  void gather(const LitBlock& block, const Look& look) {
    gather_cells(block, open_, look, cell_at(block.corner), media_[0]);
  }
  void solve(const Look& look, ThreadPool& threads);
  void add_to(BlockLight& block, ivec2 corner) const;

 private:
  struct Sweep {
    Field scratch, result;
  };

  void mark_wall_middles(const LitFrame& frame);
  void mark_wall_sides(const EdgeList& edges);
  ivec2 cell_at(ivec2 pixel) const { return (pixel - corner_) / cell_side; }

  ivec2 corner_{0};                             ///< Of the first cell, in the frame.
  Field open_;                                  ///< 0 in walls and in its margin, and else 1.
  std::array<Medium, 2> media_;                 ///< With its rows along x, and along y.
  std::array<std::array<Sweep, 2>, 3> sweeps_;  ///< For each channel, across each of the media.
  std::array<Field, 3> light_;
};

}  // namespace rushlight::flat
