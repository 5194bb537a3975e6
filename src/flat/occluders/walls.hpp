#pragma once

#include "flat/occluders/edges.hpp"
#include "flat/planes.hpp"

namespace rushlight::flat {

/// Marks the pixels that lie inside walls, by the non-zero winding rule.
class WallRasterizer {
 public:
  void reserve(const EdgeList& edges);
  /// `blocks` are those of one band, from the left.
  void fill(const EdgeList& edges, int band, std::span<BlockMask> blocks);

 private:
  /// An edge within the band, from its upper end.
  struct Side {
    vec2 upper;
    float slope;
    int first_row, end_row;
    bool enters;
  };

  void fill_row(int top, int row, std::span<BlockMask> blocks);

  std::vector<Side> sides_;
  std::vector<int> crossings_;  ///< Twice the x of each on a row, plus 1 if it enters.
};

}  // namespace rushlight::flat
