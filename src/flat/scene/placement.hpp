#pragma once

#include "flat/scene/cell_layout.hpp"
#include "flat/scene/scene_data.hpp"

// Where art lies in the view. Drawing and shadow casting both ask here, so that a shadow always fits its art.
namespace rushlight::flat {

/// The part of the world that a frame shows. View space is the world less `origin`.
struct Viewport {
  vec2 origin{0};
  Size size;
  double time = 0;
  bool parallax = false;
  SpriteId ignored;    ///< It casts no shadow.
  vec2 off_center{0};  ///< From the middle of the frame to that of the view which is cut from it.

  Box box() const { return {vec2(0), vec2(size.width, size.height)}; }
};

/// From a layer's space to the view. Layers move by whole pixels, to keep their art on the grid.
vec2 layer_shift(const Layer& layer, const Viewport& viewport);

/// Where a layer's cells lie in the view.
class CellPlacer {
 public:
  CellPlacer(const LayerRecord& record, const Viewport& viewport);

  const CellLayout& layout() const { return layout_; }
  /// From the layout's space. A scaled layer's points go to whole pixels, so that tiles which met still meet.
  vec2 to_view(vec2 point) const { return shift_ + (scale_ == 1 ? point : glm::floor(point * scale_ + 0.5f)); }
  /// The cells whose tiles may touch a box of the view.
  CellRange cells_near(const Box& box) const;
  /// `shown_size` is that of the step of the tile's animation.
  Placement place(const Tile& tile, vec2 shown_size, PackedCell cell, ivec2 at) const;

 private:
  const LayerRecord& record_;
  CellLayout layout_;
  vec2 shift_;
  float scale_;
};

Placement place_sprite(const Sprite& sprite, vec2 shown_size, vec2 shift);

}  // namespace rushlight::flat
