// The sides of a layer's cells. Cells that are solid join into one wall, with no side between two of them.
#include "flat/occluders/edges.hpp"
#include "flat/scene/outline.hpp"

namespace rushlight::flat {
namespace {

/// In pixels. A collision shape whose corners were drawn this near to those of a diamond or a hexagon stands for it.
constexpr float corner_tolerance = 1.5f;

bool traces_cell(std::span<const Segment> shape, const Placement& placement, const CellPlacer& placer, ivec2 at) {
  const CellLayout& layout = placer.layout();
  if (shape.size() != (layout.diamonds() ? 4u : 6u)) return false;
  const vec2 top_left = layout.top_left(layout.node_of(at));
  return std::ranges::all_of(layout.sides(), [&](const CellLayout::Side& side) {
    const vec2 corner = placer.to_view(top_left + side.segment.from);
    return std::ranges::any_of(
        shape, [&](const Segment& own) { return glm::distance(placement * own.from, corner) <= corner_tolerance; });
  });
}

/// As trace_boundary(), for the sides of one solid diamond or hexagon. A straight run is given by its first cell.
template <class Solid, class Emit>
void trace_lattice_cell(const CellLayout& layout, ivec2 node, Solid&& solid, Emit&& emit) {
  for (const CellLayout::Side& side : layout.sides()) {
    const auto exposed = [&](ivec2 at) { return solid(at) && !solid(at + side.across); };
    if (side.segment.from == side.segment.to || !exposed(node)) continue;
    ivec2 last = node;
    if (layout.diamonds()) {
      const ivec2 onwards(-side.across.y, side.across.x);
      if (exposed(node - onwards)) continue;
      while (exposed(last + onwards)) last += onwards;
    }
    emit(layout.top_left(node) + side.segment.from, layout.top_left(last) + side.segment.to);
  }
}

}  // namespace

void EdgeList::add_cells(const SceneData& scene, const LayerRecord& record) {
  const Casts casts = record.cells_cast();
  if (casts == Casts::none) return;
  const CellPlacer placer(record, viewport_);
  const CellLayout& layout = placer.layout();
  // One cell more all round, so that a wall which the region cuts off ends where no light sees the cut.
  const vec2 cell_size = layout.size(), margin = cell_size * record.scale;
  const CellRange range = placer.cells_near({region_.min - margin, region_.max + margin});
  if (range.empty()) return;
  const ivec2 count = range.last - range.first + 1;
  solid_.assign(static_cast<std::size_t>(count.x) * count.y, 0);
  const auto solid = [&](int x, int y) -> std::uint8_t& { return solid_[static_cast<std::size_t>(y) * count.x + x]; };

  begin_caster(record.layer.blocking);
  record.cells.for_each(range, [&](int column, int row, PackedCell cell) {
    if (casts != Casts::box) {
      const TileRecord& tile = *scene.tiles.at(cell.tile());
      const TileRecord& source = casts == Casts::alpha ? scene.shown(tile, viewport_.time) : tile;
      const bool fills_rectangle = layout.orthogonal() && source.size() * to_glm(tile.tile.scale) == cell_size &&
                                   tile.tile.offset == Vec2{} && cell.turns() % 3 == 0 &&
                                   (!cell.flip().diagonal || cell_size.x == cell_size.y);
      if (!fills_rectangle || !(casts == Casts::alpha ? source.opaque : source.shape_is_whole)) {
        const std::vector<Segment>& sides = casts == Casts::alpha ? source.alpha_outline() : source.shape_sides;
        if (sides.empty()) return;
        const Placement placement = placer.place(tile.tile, source.size(), cell, {column, row});
        if (layout.orthogonal() || !traces_cell(sides, placement, placer, {column, row}))
          return add_sides(sides, placement);
      }
    }
    solid(column - range.first.x, row - range.first.y) = 1;
  });

  const auto add_side = [&](vec2 from, vec2 to) {
    add_sides(std::array{Segment{placer.to_view(from), placer.to_view(to)}}, {});
  };
  if (layout.orthogonal()) {
    const Placement grid{{cell_size.x, 0}, {0, cell_size.y}, layout.top_left(range.first)};
    return trace_boundary({count.x, count.y}, solid, [&](vec2 from, vec2 to) { add_side(grid * from, grid * to); });
  }
  const auto solid_node = [&](ivec2 node) {
    const ivec2 at = layout.cell_of(node) - range.first;
    return at.x >= 0 && at.y >= 0 && at.x < count.x && at.y < count.y && solid(at.x, at.y);
  };
  record.cells.for_each(range, [&](int column, int row, PackedCell) {
    if (solid(column - range.first.x, row - range.first.y))
      trace_lattice_cell(layout, layout.node_of({column, row}), solid_node, add_side);
  });
}

}  // namespace rushlight::flat
