#pragma once

#include <array>

#include "flat/scene/cell_grid.hpp"

namespace rushlight::flat {

/// Where a layer's cells lie, in pixels from the origin of its grid.
///
/// Each cell has a node on a rectangular lattice. Diamonds and hexagons take every other node, like the dark squares of
/// a chessboard (Patel, "Hexagonal Grids": doubled coordinates), so they differ only in how the nodes are numbered.
class CellLayout {
 public:
  /// A side of a cell, clockwise, from the top left of the cell's box.
  struct Side {
    Segment segment;
    ivec2 across;  ///< From the cell's node to that of its neighbour on this side.
  };

  CellLayout(Size cell_size, const Grid& grid);
  explicit CellLayout(const Layer& layer) : CellLayout(layer.cell_size, layer.grid) {}

  bool orthogonal() const { return grid_.orientation == Orientation::orthogonal; }
  bool diamonds() const { return !orthogonal() && grid_.hex_side == 0; }
  /// Of the box round a cell.
  vec2 size() const { return size_; }

  ivec2 node_of(ivec2 cell) const { return orthogonal() ? cell : doubled(cell); }
  ivec2 cell_of(ivec2 node) const;
  vec2 top_left(ivec2 node) const { return vec2(node) * pitch_; }
  vec2 center(ivec2 cell) const { return top_left(node_of(cell)) + size_ * 0.5f; }
  /// Where the bottom left of a tile goes: a whole pixel, though an isometric cell of an odd size may lie between two.
  vec2 art_corner(ivec2 cell) const;

  ivec2 cell_at(vec2 point) const;
  /// Holds every cell that touches a box.
  CellRange covering(const Box& box) const;
  Box bounds(const CellRange& range) const;
  /// Of a diamond or a hexagon. Two of a diamond's have no length.
  std::array<Side, 6> sides() const;

 private:
  ivec2 doubled(ivec2 cell) const;

  Grid grid_;
  int along_ = 1;  ///< The axis along which rows or columns interlock.
  vec2 size_, pitch_;
};

}  // namespace rushlight::flat
