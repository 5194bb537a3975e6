#pragma once

#include <optional>

#include "formats/references.hpp"
#include "rushlight/flat/level.hpp"

namespace rushlight::flat {

/// The images of a level. Each is read once, however many tilesets, layers and sprites show it.
class Sheets {
 public:
  /// By file, and by how it is treated.
  using Known = std::map<std::pair<std::filesystem::path, std::string>, Tile>;

  /// Returns a tile of the whole sheet, which is not yet in the scene. `properties` may name its maps and say how they
  /// are drawn. Texels of the colour `key` are clear.
  Tile add(Scene& scene, std::string_view name, const References& references, const Properties& properties,
           std::optional<Rgba> key = {});
  const Known& known() const { return known_; }

 private:
  Known known_;
  std::int64_t pixels_ = 0;
};

/// Adds a tile of one colour, of the size of its area.
TileId add_plain_tile(Scene& scene, Rgba color, Tile tile);

}  // namespace rushlight::flat
