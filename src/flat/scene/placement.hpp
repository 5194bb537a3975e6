#pragma once

#include "flat/scene/scene_data.hpp"

// Where art lies in the view. Drawing and shadow casting both ask here, so that a shadow always fits its art.
namespace rushlight::flat {

/// The part of the world that a frame shows. View space is the world less `origin`.
struct Viewport {
  vec2 origin{0};
  Size size;
  double time = 0;
  bool parallax = false;
  SpriteId ignored;  ///< It casts no shadow.

  Box box() const { return {vec2(0), vec2(size.width, size.height)}; }
};

/// From a layer's space to the view. Layers move by whole pixels, to keep their art on the grid.
vec2 layer_shift(const Layer& layer, const Viewport& viewport);

/// Takes what was placed with a layer's shift to where the layer's scale puts it.
struct LayerScaling {
  vec2 shift;
  float scale;

  /// To a whole pixel, so that tiles which met still meet.
  vec2 operator()(vec2 point) const { return scale == 1 ? point : shift + glm::floor((point - shift) * scale + 0.5f); }
  Placement operator()(const Placement& placement, vec2 size) const {
    return scale == 1 ? placement : scaled(placement, size);
  }

 private:
  Placement scaled(const Placement& placement, vec2 size) const;
};

/// The cells whose tiles may touch a box of the view.
CellRange cells_near(const LayerRecord& layer, vec2 shift, const Box& box);

/// `corner` is the cell's bottom left. `shown` is the step of the tile's animation.
Placement place_in_cell(const Tile& tile, vec2 shown_size, Flip flip, vec2 corner);

inline vec2 cell_corner(const Layer& layer, vec2 shift, int column, int row) {
  return vec2(column, row + 1) * vec2(layer.cell_size.width, layer.cell_size.height) + shift;
}

Placement place_sprite(const Sprite& sprite, vec2 shown_size, vec2 shift);

}  // namespace rushlight::flat
