// The kinds of block, and how each looks.
#pragma once

#include <array>
#include <cstdint>

#include <rushlight/image.hpp>

namespace voxels {

using namespace rushlight;

using Cell = std::array<int, 3>;

enum class Block : std::uint8_t { air, tuft, torch, water, lava, glass, leaves, grass, dirt, stone, sand, log, planks };

/// A chunk has a mesh for each, with a material of its own.
enum Surface { solid, foliage, glazing, liquid, molten, flame, surface_count };

/// The tiles of the atlas, row by row.
enum class Tile { turf, turf_side, dirt, stone, sand, bark, rings, planks, leaves, tuft, glass, lava, water, torch };
inline constexpr int tiles_across = 4, tile_side = 16;

struct Look {
  Surface surface;
  Tile top, side, bottom = top;
};

inline constexpr Look looks[] = {{},
                                 {foliage, Tile::tuft, Tile::tuft},
                                 {solid, Tile::torch, Tile::torch},
                                 {liquid, Tile::water, Tile::water},
                                 {molten, Tile::lava, Tile::lava},
                                 {glazing, Tile::glass, Tile::glass},
                                 {foliage, Tile::leaves, Tile::leaves},
                                 {solid, Tile::turf, Tile::turf_side, Tile::dirt},
                                 {solid, Tile::dirt, Tile::dirt},
                                 {solid, Tile::stone, Tile::stone},
                                 {solid, Tile::sand, Tile::sand},
                                 {solid, Tile::rings, Tile::bark},
                                 {solid, Tile::planks, Tile::planks}};

inline const Look& look_of(Block block) {
  return looks[static_cast<int>(block)];
}
inline bool is_cube(Block block) {
  return block >= Block::water;
}
inline bool stops_walkers(Block block) {
  return block >= Block::glass;
}
inline bool is_opaque(Block block) {
  return block >= Block::grass;
}

/// From 0 to 1, and the same whenever it is asked.
inline float chance_at(int x, int y, int z) {
  std::uint32_t bits = x * 0x9e3779b1u ^ y * 0x85ebca6bu ^ z * 0xc2b2ae35u;
  for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
  return static_cast<float>(bits >> 8) / (1 << 24);
}

Image paint_atlas();

}  // namespace voxels
