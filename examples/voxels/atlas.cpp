// Paints the blocks' one texture.
#include <algorithm>
#include <cmath>

#include "blocks.hpp"

namespace voxels {
namespace {

struct Paint {
  std::array<int, 3> srgb;
  float shade = 1;
  bool is_clear = false;
};

Paint paint_at(Tile tile, int x, int y) {
  const auto noise = [&](int u, int v) { return chance_at(u, v, static_cast<int>(tile)); };
  const float grain = 0.86f + 0.2f * noise(x, y);
  const Paint turf{{98, 150, 62}, grain}, dirt{{134, 98, 68}, grain * (noise(y, x) < 0.1f ? 0.75f : 1)};
  const int from_middle = std::max(std::abs(2 * x - 15), std::abs(2 * y - 15)) / 2;
  switch (tile) {
    case Tile::turf: return turf;
    case Tile::turf_side: return y < 3 + static_cast<int>(3 * noise(x, 0)) ? turf : dirt;
    case Tile::dirt: return dirt;
    case Tile::stone: return {{140, 139, 142}, grain * (0.85f + 0.2f * noise((x + 3 * y) / 4, y))};
    case Tile::sand: return {{216, 200, 152}, 0.5f + grain / 2};
    case Tile::bark: return {{112, 84, 54}, grain * (0.7f + 0.35f * noise(x, (y + 5 * x) / 6))};
    case Tile::rings: return {{178, 142, 92}, from_middle == 7 ? 0.6f : from_middle % 2 == 0 ? grain : 0.8f};
    case Tile::planks:
      return {{184, 144, 90}, y % 4 == 3 || x == y / 4 * 7 % 16 ? 0.62f : 0.9f + 0.12f * noise(x / 4, y)};
    case Tile::leaves: return {{92, 150, 60}, 0.7f + 0.45f * noise(x, y), noise(y, x + 1) < 0.28f};
    case Tile::tuft: return {{106, 160, 66}, grain, x % 2 == 0 || y < 5 + static_cast<int>(9 * noise(x, 0))};
    case Tile::glass: return {from_middle == 7 ? std::array{120, 160, 170} : std::array{244, 252, 252}};
    case Tile::lava: return {{255, 70 + static_cast<int>(70 * noise(x / 3, y / 2) + 30 * noise(x, y)), 14}};
    case Tile::water: return {{130, 196, 216}};
    case Tile::torch: return {y < 4 ? std::array{255, 196, 90} : std::array{140, 104, 62}, 1, x < 7 || x > 8};
  }
  return {};
}

}  // namespace

Image paint_atlas() {
  constexpr int side = tiles_across * tile_side;
  Image atlas({side, side}, 4, PixelType::uint8);
  std::uint8_t* next = atlas.values<std::uint8_t>().data();
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const auto tile = static_cast<Tile>(y / tile_side * tiles_across + x / tile_side);
      const Paint paint = paint_at(tile, x % tile_side, y % tile_side);
      for (const int value : paint.srgb) *next++ = static_cast<std::uint8_t>(std::min(value * paint.shade, 255.0f));
      *next++ = paint.is_clear ? 0 : 255;
    }
  }
  return atlas;
}

}  // namespace voxels
