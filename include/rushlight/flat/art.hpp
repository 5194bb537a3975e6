#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "rushlight/flat/light.hpp"
#include "rushlight/image.hpp"

namespace rushlight::flat {

using SheetId = Id<struct FlatSheetTag>;
using TileId = Id<struct FlatTileTag>;
using LayerId = Id<struct FlatLayerTag>;
using SpriteId = Id<struct FlatSpriteTag>;

/// An sRGB colour with straight alpha, as in an image editor.
struct Rgba {
  std::uint8_t r = 0, g = 0, b = 0, a = 255;
  bool operator==(const Rgba&) const = default;
};

struct Rect {
  int x = 0, y = 0, width = 0, height = 0;
  bool operator==(const Rect&) const = default;
};

/// The game's own data, from a map editor. The renderer does not read it.
using Property = std::variant<bool, double, std::string>;
using Properties = std::map<std::string, Property, std::less<>>;

/// How a normal map is drawn. By default red is right and green is up. A black or clear texel has no normal.
struct NormalFormat {
  bool green_down = false;
  bool red_left = false;
};

/// The images of a tileset or a sprite: four uint8 channels each, and all of one size.
struct Sheet {
  Image color;
  Image normal;    ///< Optional.
  Image emission;  ///< Optional: the light that the art gives off, in sRGB.
  NormalFormat normal_format;
  /// With no normal map, above 0 makes one from each tile's outline and brightness, rounded over this many pixels.
  float bevel = 0;
};

struct AnimationStep {
  TileId tile;
  float seconds = 0.1f;
};

/// A rectangle of a sheet, for cells and sprites to show. It does not change once added.
struct Tile {
  SheetId sheet;                         ///< With none it is not drawn, and `area` gives only its size.
  Rect area;                             ///< With no width and height, the whole sheet.
  Vec2 offset;                           ///< Moves it in a cell, where its bottom left lies on the cell's.
  Vec2 scale{1, 1};                      ///< Stretches it in a cell.
  std::vector<Outline> shapes;           ///< Collision shapes, from its top left.
  std::vector<AnimationStep> animation;  ///< Tiles that are shown in its place, in a loop.
  Properties properties;
};

/// As in Tiled: first x and y are swapped, then the others apply.
struct Flip {
  bool horizontal = false, vertical = false, diagonal = false;
  bool operator==(const Flip&) const = default;
};

struct Cell {
  TileId tile;  ///< None for an empty cell.
  Flip flip;
  int turns = 0;  ///< From 0 to 5: sixths of a turn, clockwise about the tile's middle, after the flip.
  bool operator==(const Cell&) const = default;
};

struct CellIndex {
  int column = 0, row = 0;
  bool operator==(const CellIndex&) const = default;
};

enum class Orientation {
  orthogonal,
  isometric,  ///< Diamonds. The column grows down to the right, and the row down to the left.
  staggered,  ///< Diamonds, with every other row or column shifted by half a cell.
  hexagonal,  ///< Hexagons, shifted likewise.
};

/// How a layer's cells lie, as in Tiled. A layer's `cell_size` is the box round one cell.
struct Grid {
  Orientation orientation = Orientation::orthogonal;
  Vec2 origin;                   ///< The top left of cell 0,0, before any shift. It does not move sprites.
  bool stagger_columns = false;  ///< Columns are shifted down, and not rows to the right.
  bool stagger_even = false;     ///< The even ones are shifted, and not the odd.
  int hex_side = 0;              ///< The length of a hexagon's two level or upright sides.
  bool operator==(const Grid&) const = default;
};

/// What casts a cell's or a sprite's shadow.
enum class Casts {
  /// While it is visible: a tile's collision shapes, or an upright sprite's footprint. A sprite follows its layer.
  automatic,
  none,
  // These cast from a hidden layer too.
  box,     ///< The cell's rectangle, diamond or hexagon, or the sprite's rectangle.
  shapes,  ///< The tile's collision shapes.
  alpha,   ///< The texels that are at least half opaque.
};

/// The order of a layer's cells. Its sprites follow them, except in `by_y`, where what is lower is in front.
enum class DrawOrder { right_down, right_up, left_down, left_up, by_y };

/// An unbounded grid of cells, and a plane for sprites.
struct Layer {
  std::string name;
  int order = 0;  ///< Higher is in front. Of equals, the one added later is.
  Size cell_size{16, 16};
  DrawOrder draw_order = DrawOrder::right_down;
  Vec2 offset;           ///< Moves its cells and its sprites. A map's layers start with none.
  Vec2 parallax{1, 1};   ///< How fast it scrolls; 0 stays on the screen.
  Vec2 parallax_origin;  ///< It is in its own place when the view is centred here.
  Vec2 repeat;           ///< Along an axis where this is above 0, its sprites are drawn again at this spacing.
  Rgba tint{255, 255, 255, 255};
  bool visible = true;
  bool lit = true;  ///< An unlit layer comes out as drawn, under the glow of the lights in its mask.
  Mask mask = 1;
  Casts casts = Casts::automatic;
  Blocking blocking;  ///< For its cells.
  Properties properties;
  Grid grid;
  std::string level;  ///< The LDtk level that it belongs to.
};

struct Sprite {
  TileId tile;
  LayerId layer;  ///< With none, it is in front of every layer.
  Vec2 position;  ///< Where its pivot is.
  Vec2 pivot;     ///< In texels from its top left.
  Vec2 scale{1, 1};
  float rotation = 0;
  Flip flip;  ///< Within its rectangle.
  Rgba tint{255, 255, 255, 255};
  int order = 0;  ///< Within its layer, higher is in front. Of equals, the one added later is.
  bool visible = true;
  double animation_start = 0;  ///< In seconds.
  /// It stands on its pivot: it sorts by it, takes the shadows that fall there, and never takes its own.
  bool upright = false;
  Vec2 footprint;  ///< The width and depth of the ellipse, round the pivot, that an upright sprite stands on.
  Casts casts = Casts::automatic;
  Blocking blocking;
};

}  // namespace rushlight::flat
