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
  /// For each row, twice the x of each crossing, plus 1 if it enters.
  std::array<std::vector<int>, block_side> crossings_;
};

}  // namespace rushlight::flat
