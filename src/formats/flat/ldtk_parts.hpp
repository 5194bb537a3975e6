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

inline std::uint8_t to_byte(double opacity) {
  return static_cast<std::uint8_t>(std::lround(std::clamp(opacity, 0.0, 1.0) * 255));
}

/// A level in its world.
struct PlacedLevel {
  Json json;
  LevelInfo info;
  Box box;
  int sunk = 0;  ///< How many levels are stacked on it.
  std::vector<Box>
      covers;  ///< Those that lie over it. What they hide is left out, so that it neither shines nor casts.

  bool hides(vec2 point) const;
};

/// The levels of the world that was chosen, or the one level; with no choice, those of the first world.
std::vector<PlacedLevel> lay_out(const Json& project, const MapChoices& choices);

/// Takes a sprite from a layer's own space to the world. Its corners go to whole pixels, as those of the cells do.
Sprite in_world(const Scene& scene, Sprite sprite, LayerId layer);

/// A project's definitions, and the tiles cut from its tilesets.
class Definitions {
 public:
  Definitions(const Json& definitions, const References& references, const MapChoices& choices, Draft& draft);

  /// The layer, entity or tileset that a uid names.
  const Json& find(const Json& uid) const;
  /// None, with a warning, if the art is not to be had, as with the editor's own icons.
  TileId tile(const Json& tileset_uid, Rect area);
  TileId tiled(const Json& tileset_uid, const Tiling& tiling);
  /// Takes the place of such art in a cell, which may still cast a shadow.
  TileId blank(int side);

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
  Omissions& omissions_;
  std::map<int, Json> by_uid_;
  std::map<int, Art> art_;
  std::map<int, TileId> blanks_;
};

/// A point is `name.x` and `name.y`, in cells. Lists are left out.
Properties read_fields(const Json& fields);

void add_entity(Level& level, Definitions& definitions, const Json& entity, const PlacedLevel& place, LayerId layer);

}  // namespace rushlight::flat::ldtk
