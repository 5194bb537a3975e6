#pragma once

#include <span>

#include "flat/scene/placement.hpp"

namespace rushlight::flat {

/// What casts a cell's shadow: all of the cell, or else some sides of its tile.
struct CellShape {
  bool solid = false;
  std::span<const Segment> sides;
  Placement placement;
};

/// The shapes of one layer's cells in a view.
class CellShapes {
 public:
  CellShapes(const SceneData& scene, const LayerRecord& record, const CellPlacer& placer, double time)
      : scene_(scene), record_(record), placer_(placer), casts_(record.cells_cast()), time_(time) {}

  CellShape of(PackedCell cell, ivec2 at) const;

  /// Whether art that is drawn here stands on the cell's shape, as an isometric wall does, and does not lie in it.
  bool stands(const TileRecord& shown, const Placement& placement, PackedCell cell, ivec2 at) const;
  /// Adds the sides on which such art meets the ground in front. They run to the left.
  void append_base(PackedCell cell, ivec2 at, std::vector<Segment>& base) const;

 private:
  bool traces_cell(const CellShape& shape, ivec2 at) const;
  Segment front_of_wall(ivec2 node, CellLayout::Side side) const;

  const SceneData& scene_;
  const LayerRecord& record_;
  const CellPlacer& placer_;
  Casts casts_;
  double time_;
};

}  // namespace rushlight::flat
