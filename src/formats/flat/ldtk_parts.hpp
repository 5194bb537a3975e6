#pragma once

#include "formats/flat/marks.hpp"
#include "formats/flat/readers.hpp"

// The parts of the LDtk reader.
namespace rushlight::flat::ldtk {

inline int whole(const Json& json, int low = -(1 << 23)) {
  return static_cast<int>(json.integer(low, 1 << 23));
}

inline vec2 pair_of(const Json& json) {
  const auto [x, y] = json.numbers<2>();
  return {x, y};
}

/// A project's definitions, and the tiles cut from its tilesets.
class Definitions {
 public:
  Definitions(const Json& definitions, const References& references, const MapChoices& choices, Draft& draft);

  /// The layer, entity or tileset that a uid names.
  const Json& find(const Json& uid) const;
  /// None if the tileset has no file, as with the editor's own icons.
  TileId tile(const Json& tileset_uid, Rect area);
  TileId tiled(const Json& tileset_uid, const Tiling& tiling);

 private:
  struct Art {
    SheetId sheet;
    ivec2 size{0};
    std::size_t listed = 0;  ///< Its place in the level's tilesets.
    std::map<std::array<int, 4>, TileId> tiles;
  };
  Art& art_of(const Json& tileset_uid);

  const References& references_;
  const MapChoices& choices_;
  Level& level_;
  Sheets& sheets_;
  std::map<int, Json> by_uid_;
  std::map<int, Art> art_;
};

/// A point is `name.x` and `name.y`, in cells. Lists are left out.
Properties read_fields(const Json& fields);

void add_entity(Level& level, Definitions& definitions, const Json& entity, LayerId layer);

}  // namespace rushlight::flat::ldtk
