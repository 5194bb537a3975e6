// The sides of a layer's cells. Cells that are solid join into one wall, with no side between two of them.
#include "flat/occluders/edges.hpp"
#include "flat/scene/cell_shape.hpp"
#include "flat/scene/outline.hpp"

namespace rushlight::flat {
namespace {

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
  if (record.cells_cast() == Casts::none) return;
  const CellPlacer placer(record, viewport_);
  const CellLayout& layout = placer.layout();
  // One cell more all round, so that a wall which the region cuts off ends where no light sees the cut.
  const vec2 cell_size = layout.size(), margin = cell_size * record.scale;
  const CellRange range = placer.cells_near({region_.min - margin, region_.max + margin});
  if (range.empty()) return;
  const ivec2 count = range.last - range.first + 1;
  solid_.assign(static_cast<std::size_t>(count.x) * count.y, 0);
  const auto solid = [&](int x, int y) -> std::uint8_t& { return solid_[static_cast<std::size_t>(y) * count.x + x]; };

  const CellShapes shapes(scene, record, placer, viewport_.time);
  begin_caster(record.layer.blocking);
  record.cells.for_each(range, [&](int column, int row, PackedCell cell) {
    const CellShape shape = shapes.of(cell, {column, row});
    if (!shape.solid) return add_sides(shape.sides, shape.placement);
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
