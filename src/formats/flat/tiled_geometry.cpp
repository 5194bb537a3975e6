#include "formats/flat/tiled_geometry.hpp"

#include <fmt/format.h>

#include "core/error.hpp"

namespace rushlight::flat::tiled {
namespace {

/// The first word is the default.
int word_index(const Element& element, const char* name, std::initializer_list<std::string_view> words) {
  const std::string word = element.text(name, *words.begin());
  const auto* found = std::ranges::find(words, word);
  if (found == words.end())
    fail(ErrorCode::format, "{}: must be one of {}, got \"{:.60}\"", name, fmt::join(words, ", "), word);
  return static_cast<int>(found - words.begin());
}

/// Tiled measures along both slanted axes in units that make a cell's side as long as the cell is high.
Placement isometric_projection(Size cell, vec2 top_corner) {
  const float across = static_cast<float>(cell.width) / static_cast<float>(2 * cell.height);
  return {{across, 0.5f}, {-across, 0.5f}, top_corner};
}

}  // namespace

Geometry::Geometry(const Element& map) {
  grid.orientation =
      static_cast<Orientation>(word_index(map, "orientation", {"orthogonal", "isometric", "staggered", "hexagonal"}));
  const int least = grid.orientation == Orientation::orthogonal ? 1 : 2;
  cell_size = {map.count("tilewidth", {}, least, Image::max_side), map.count("tileheight", {}, least, Image::max_side)};
  if (grid.orientation == Orientation::isometric) {
    // The last row starts at the left edge. Cells of an odd size are rounded as Tiled exports them.
    const float half_width = static_cast<float>(cell_size.width) / 2;
    const float top_corner = std::floor(static_cast<float>(map.count("height", {})) * half_width);
    grid.origin = {top_corner - std::floor(half_width), static_cast<float>(cell_size.height % 2)};
    objects = isometric_projection(cell_size, {top_corner, 0});
  } else if (grid.orientation != Orientation::orthogonal) {
    grid.stagger_columns = word_index(map, "staggeraxis", {"y", "x"}) == 1;
    grid.stagger_even = word_index(map, "staggerindex", {"odd", "even"}) == 1;
    if (grid.orientation == Orientation::hexagonal) grid.hex_side = map.count("hexsidelength", 0, 0, Image::max_side);
  }
}

Placement collision_space(const Element& tileset, Rect tile) {
  const Element& grid = tileset.child("grid");
  if (grid.text("orientation") != "isometric") return {};
  const Size cell{grid.count("width", {}, 1, Image::max_side), grid.count("height", {}, 1, Image::max_side)};
  return isometric_projection(cell, {cell.width / 2, tile.height - cell.height});
}

}  // namespace rushlight::flat::tiled
