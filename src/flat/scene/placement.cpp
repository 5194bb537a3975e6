#include "flat/scene/placement.hpp"

#include <numbers>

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

Placement turned_by_sixths(const Placement& placement, vec2 middle, int sixths) {
  constexpr float sine = std::numbers::sqrt3_v<float> / 2;
  const vec2 ways[] = {{1, 0}, {0.5f, sine}, {-0.5f, sine}, {-1, 0}, {-0.5f, -sine}, {0.5f, -sine}};
  const Placement turn{ways[sixths], {-ways[sixths].y, ways[sixths].x}};
  return {turn * placement.x_axis, turn * placement.y_axis, middle + turn * (placement.origin - middle)};
}

}  // namespace

vec2 layer_shift(const Layer& layer, const Viewport& viewport) {
  vec2 shift = to_glm(layer.offset);
  if (viewport.parallax) {
    shift += (viewport.origin + viewport.box().max * 0.5f + viewport.off_center - to_glm(layer.parallax_origin)) *
             (1.0f - to_glm(layer.parallax));
  }
  return rounded(shift) - viewport.origin;
}

CellPlacer::CellPlacer(const LayerRecord& record, const Viewport& viewport)
    : record_(record),
      layout_(record.layer),
      shift_(layer_shift(record.layer, viewport) + rounded(to_glm(record.layer.grid.origin))),
      scale_(record.scale) {}

CellRange CellPlacer::cells_near(const Box& box) const {
  const Box unscaled{(box.min - shift_) / scale_, (box.max - shift_) / scale_};
  const CellRange range = layout_.covering(unscaled.widened(record_.overhang)), &used = record_.cells.used();
  return {glm::max(used.first, range.first), glm::min(used.last, range.last)};
}

Placement CellPlacer::place(const Tile& tile, vec2 shown_size, PackedCell cell, ivec2 at) const {
  const vec2 size = shown_size * to_glm(tile.scale);
  Placement placement = flipped(size, cell.flip());
  placement.x_axis *= tile.scale.x;
  placement.y_axis *= tile.scale.y;
  if (cell.turns() != 0) placement = turned_by_sixths(placement, placement * (shown_size * 0.5f), cell.turns());
  const vec2 corner = layout_.art_corner(at),
             step = to_glm(tile.offset) - vec2(0, cell.flip().diagonal ? size.x : size.y);
  if (scale_ == 1) return {placement.x_axis, placement.y_axis, placement.origin + (corner + shift_ + step)};

  placement.origin += corner + step;
  const vec2 origin = to_view(placement.origin);
  if (cell.turns() % 3 != 0) return {placement.x_axis * scale_, placement.y_axis * scale_, origin};
  return {(to_view(placement * vec2(shown_size.x, 0)) - origin) / shown_size.x,
          (to_view(placement * vec2(0, shown_size.y)) - origin) / shown_size.y, origin};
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
