#include "flat/scene/placement.hpp"

namespace rushlight::flat {
namespace {

vec2 rounded(vec2 point) {
  return glm::floor(point + 0.5f);
}

/// Flips a rectangle, and leaves its top left corner at the origin.
Placement flipped(vec2 size, Flip flip) {
  const vec2 sign(flip.horizontal ? -1 : 1, flip.vertical ? -1 : 1);
  const vec2 across(sign.x, 0), down(0, sign.y);
  if (flip.diagonal) size = {size.y, size.x};
  return {flip.diagonal ? down : across, flip.diagonal ? across : down, size * (1.0f - sign) * 0.5f};
}

}  // namespace

vec2 layer_shift(const Layer& layer, const Viewport& viewport) {
  vec2 shift = to_glm(layer.offset);
  if (viewport.parallax) {
    shift +=
        (viewport.origin + viewport.box().max * 0.5f - to_glm(layer.parallax_origin)) * (1.0f - to_glm(layer.parallax));
  }
  return rounded(shift) - viewport.origin;
}

Placement LayerScaling::scaled(const Placement& placement, vec2 size) const {
  const vec2 origin = (*this)(placement.origin);
  if (placement.x_axis.x * placement.x_axis.y != 0) return {placement.x_axis * scale, placement.y_axis * scale, origin};
  return {((*this)(placement * vec2(size.x, 0)) - origin) / size.x,
          ((*this)(placement * vec2(0, size.y)) - origin) / size.y, origin};
}

CellRange cells_near(const LayerRecord& layer, vec2 shift, const Box& box) {
  const vec2 cell(layer.layer.cell_size.width, layer.layer.cell_size.height);
  const vec2 first = ((box.min - shift) / layer.scale - layer.overhang) / cell,
             last = ((box.max - shift) / layer.scale + layer.overhang) / cell;
  const CellRange& used = layer.cells.used();
  return {glm::max(used.first, ivec2(floor_to_int(first.x), floor_to_int(first.y))),
          glm::min(used.last, ivec2(floor_to_int(last.x), floor_to_int(last.y)))};
}

Placement place_in_cell(const Tile& tile, vec2 shown_size, Flip flip, vec2 corner) {
  const vec2 size = shown_size * to_glm(tile.scale);
  Placement placement = flipped(size, flip);
  placement.x_axis *= tile.scale.x;
  placement.y_axis *= tile.scale.y;
  placement.origin += corner + to_glm(tile.offset) - vec2(0, flip.diagonal ? size.x : size.y);
  return placement;
}

Placement place_sprite(const Sprite& sprite, vec2 shown_size, vec2 shift) {
  vec2 turn(1, 0);
  if (sprite.rotation != 0) {
    turn = {std::cos(sprite.rotation), std::sin(sprite.rotation)};
    // A quarter turn in floats is not quite one, and would drop texels.
    constexpr float quarter_turn_rounding = 1e-5f;
    if (std::abs(turn.x * turn.y) < quarter_turn_rounding) turn = rounded(turn);
  }
  const Placement outer{turn * sprite.scale.x, vec2(-turn.y, turn.x) * sprite.scale.y};
  const Placement inner = flipped(shown_size, sprite.flip);
  vec2 origin = to_glm(sprite.position) + outer * (inner.origin - to_glm(sprite.pivot));
  if (turn.x * turn.y == 0) origin = rounded(origin);
  return {outer * inner.x_axis, outer * inner.y_axis, origin + shift};
}

}  // namespace rushlight::flat
