#pragma once

#include "demos/city/piece.hpp"
#include "demos/street/street.hpp"

// The parts of demo:city. It is a grid of square blocks, and a canal takes the place of the column at x = 0.
namespace rushlight::demos::city {

inline constexpr float pitch = 84;       ///< From one street to the next.
inline constexpr float half_block = 30;  ///< From a block's middle to its house fronts,
inline constexpr float kerb = 35.5f;     ///< and to its kerbs.
inline constexpr float half_canal = 23;
inline constexpr float water_y = -4;
inline constexpr float shop_height = 5;
using streets::pavement_y;

/// Columns run along X, and rows along -Z. Both ranges hold whole districts of the outskirts.
inline constexpr int last_column = 7, first_row = -3, last_row = 17;
inline constexpr int last_canal_row = 9;

inline vec3 middle_of_block(int column, int row) {
  return pitch * vec3(ivec3(column, 0, -row));
}

inline constexpr Color sodium{1, 0.5f, 0.17f}, warm_white{1, 0.74f, 0.44f}, cool_white{0.7f, 0.85f, 1};

/// The textures of lit windows have this many along each side.
inline constexpr int windows_in_row = 16;
/// Those of shop windows and of screens have this many.
inline constexpr int displays_in_row = 4;

struct Materials {
  streets::Materials street;
  MaterialId water, roof, limestone, concrete, white_steel, dark_steel, sign_board, window_glass, blossom;
  MaterialId homes, warm_offices, cool_offices, shops, screens;
  MaterialId sodium_glow, beacon_glow, car_lamps;
  std::vector<MaterialId> curtain_walls;
};

Materials make_materials(Scene& scene);

/// How a building's storeys look.
struct Style {
  MaterialId wall, glass, rooms;
  float bay = 3, storey = 3.4f;
  vec2 pier{1.3f, 0.08f};      ///< Its width, and how far it stands out.
  vec2 spandrel{1.4f, 0.03f};  ///< Its height, and how far it stands out.
  bool has_trim = false;       ///< Sills, mullions and a cornice, for houses that are seen from near.
  float lit_share = 0.35f;
  int longest_run = 1;  ///< Of windows that one switch lights.
};

/// Storeys with a flat roof. Returns the height of that.
float add_storeys(PieceBuilder& piece, const Materials& materials, const Style& style, const Plan& plan, float foot,
                  int storeys, Random& random);
/// A row of shops, up to `shop_height`. Only those with `lettering` spell out their names.
void add_shops(PieceBuilder& piece, const Materials& materials, const Face& face, bool lettering, Random& random);
/// A sign that stands out from a wall, with its name down both sides.
void add_blade_sign(PieceBuilder& piece, const Materials& materials, const Face& face, vec2 foot, float letter_height,
                    Random& random);
void add_screen(PieceBuilder& piece, const Materials& materials, const Face& face, vec2 from, vec2 to, Random& random);

/// Where a building stands in its block. Its shops face +Z, and at a corner +X too.
struct Lot {
  float half_side = 10;
  int storeys = 5;
  bool is_corner = true;
  bool is_on_quay = false;
};

Piece make_house(Scene& scene, const Materials& materials, const Lot& lot, Random& random);
/// It takes a whole block. Towers of one `variety` differ only in their details.
Piece make_tower(Scene& scene, const Materials& materials, int variety, int storeys, Random& random);

/// The roads, pavements and street lamps round a block.
Piece make_block_ground(Scene& scene, const Materials& materials, MaterialId bulb, Color color);
/// One row of the canal, with its quays.
Piece make_canal(Scene& scene, const Materials& materials);
/// What lies between two rows of the canal, where no bridge does.
Piece make_quay_link(Scene& scene, const Materials& materials);
Piece make_bridge(Scene& scene, const Materials& materials, int variety);
/// Whether the street beyond this row crosses the canal.
inline bool has_bridge(int row) {
  return row >= 0 && row < last_canal_row && row % 2 == 0;
}
/// A cherry in blossom, hung with lanterns.
Piece make_cherry_tree(Scene& scene, const Materials& materials, Random& random);

/// The sky after sunset, and the outskirts as far as the horizon. Both are scenery, which casts no shadow.
void add_backdrop(Scene& scene, const Materials& materials);

/// Adds cars and boats, and returns what moves them.
std::function<void(Scene&, double seconds)> add_traffic(Scene& scene, const Materials& materials);

}  // namespace rushlight::demos::city
