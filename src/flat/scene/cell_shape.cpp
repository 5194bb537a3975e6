#include "flat/scene/cell_shape.hpp"

namespace rushlight::flat {
namespace {

// As shares of a cell's height.
/// A collision shape whose corners were drawn this near to those of a diamond or a hexagon stands for it.
constexpr float corner_tolerance = 0.1f;
/// Art that reaches less far above its cell is a floor with some grass on it.
constexpr float least_rise = 0.25f;

/// The top of a wall is dark where it is further than this many cells from the wall's front.
constexpr int deepest_wall = 8;

}  // namespace

CellShape CellShapes::of(PackedCell cell, ivec2 at) const {
  if (casts_ == Casts::box) return {.solid = true};
  const CellLayout& layout = placer_.layout();
  const TileRecord& tile = *scene_.tiles.at(cell.tile());
  const TileRecord& source = casts_ == Casts::alpha ? scene_.shown(tile, time_) : tile;
  const bool fills_rectangle = layout.orthogonal() && source.size() * to_glm(tile.tile.scale) == layout.size() &&
                               tile.tile.offset == Vec2{} && cell.turns() % 3 == 0 &&
                               (!cell.flip().diagonal || layout.size().x == layout.size().y);
  if (fills_rectangle && (casts_ == Casts::alpha ? source.opaque : source.shape_is_whole)) return {.solid = true};
  CellShape shape{.sides = casts_ == Casts::alpha ? source.alpha_outline() : source.shape_sides};
  if (shape.sides.empty()) return shape;
  shape.placement = placer_.place(tile.tile, source.size(), cell, at);
  shape.solid = !layout.orthogonal() && traces_cell(shape, at);
  return shape;
}

bool CellShapes::traces_cell(const CellShape& shape, ivec2 at) const {
  const CellLayout& layout = placer_.layout();
  if (shape.sides.size() != (layout.diamonds() ? 4u : 6u)) return false;
  const vec2 top_left = layout.top_left(layout.node_of(at));
  const float tolerance = std::max(layout.size().y * corner_tolerance, 1.0f);
  return std::ranges::all_of(layout.sides(), [&](const CellLayout::Side& side) {
    const vec2 corner = placer_.to_view(top_left + side.segment.from);
    return std::ranges::any_of(shape.sides, [&](const Segment& own) {
      return glm::distance(shape.placement * own.from, corner) <= tolerance;
    });
  });
}

bool CellShapes::stands(const TileRecord& shown, const Placement& placement, PackedCell cell, ivec2 at) const {
  const CellLayout& layout = placer_.layout();
  if (layout.orthogonal() || casts_ == Casts::none || casts_ == Casts::alpha || cell.turns() % 3 != 0) return false;
  const float top = placement.bounds({{0, shown.clear_rows}, shown.size()}).min.y;
  return top < placer_.to_view(layout.top_left(layout.node_of(at))).y - layout.size().y * least_rise;
}

// Straight down from a slanted side, the cells are crossed by their left and right sides in turn.
Segment CellShapes::front_of_wall(ivec2 node, CellLayout::Side side) const {
  const CellLayout& layout = placer_.layout();
  for (int depth = 0; depth < deepest_wall; ++depth) {
    const ivec2 at = layout.cell_of(node + side.across);
    const PackedCell cell = record_.cells.at(at.x, at.y);
    if (!cell || !of(cell, at).solid) break;
    node += side.across;
    const auto mirrored = [&](vec2 point) { return vec2(layout.size().x - point.x, point.y); };
    side = {{mirrored(side.segment.to), mirrored(side.segment.from)}, {-side.across.x, side.across.y}};
  }
  const vec2 top_left = layout.top_left(node);
  return {placer_.to_view(top_left + side.segment.from), placer_.to_view(top_left + side.segment.to)};
}

void CellShapes::append_base(PackedCell cell, ivec2 at, std::vector<Segment>& base) const {
  const CellShape shape = of(cell, at);
  if (shape.solid) {
    for (const CellLayout::Side& side : placer_.layout().sides()) {
      if (side.segment.to.x < side.segment.from.x) base.push_back(front_of_wall(placer_.layout().node_of(at), side));
    }
    return;
  }
  for (const Segment& side : shape.sides) {
    Segment placed{shape.placement * side.from, shape.placement * side.to};
    if (shape.placement.mirrors()) std::swap(placed.from, placed.to);
    if (placed.to.x < placed.from.x) base.push_back(placed);
  }
}

}  // namespace rushlight::flat
