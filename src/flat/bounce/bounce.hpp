#pragma once

#include "flat/bounce/upsample.hpp"
#include "flat/lighting/lit_frame.hpp"
#include "flat/occluders/edges.hpp"
#include "flat/thread_pool.hpp"

namespace rushlight::flat {

/// Light from lit surfaces and from emission, on a coarse grid that keeps to the world. The floor is a thin haze that
/// shines with the light it reflects; walls and glowing texels are opaque.
class Bounce {
 public:
  void solve(const ArtPlanes& art, const LitFrame& frame, const EdgeList& edges, const Look& look, ivec2 origin,
             ThreadPool& threads);
  void add_to(BlockLight& block, ivec2 corner) const;

 private:
  /// The places of a Medium's fields, for all three channels.
  static constexpr int clear_field = 0, reflected_fields = 1, emitted_fields = 4, field_count = 7;

  struct SweepMemory {
    Field scratch, result;
  };

  void mark_walls(const LitFrame& frame, const EdgeList& edges, Size size);
  void gather_row(const ArtPlanes& art, const LitFrame& frame, const Look& look, int row);
  void sum_row(int row);
  bool open(int column, int row) const {
    return column >= 0 && row >= 0 && column < cells_.x && row < cells_.y && solid_[row][column] == 0;
  }

  ivec2 phase_{0};  ///< How far the view's corner lies within the first cell.
  ivec2 cells_{0};
  Field solid_;
  std::array<std::array<Field, field_count>, 2> media_;  ///< With its rows along x, and along y.
  std::array<std::array<SweepMemory, 4>, 3> sweeps_;     ///< For each channel: down, up, right and left.
  std::array<Field, 3> light_;
};

}  // namespace rushlight::flat
