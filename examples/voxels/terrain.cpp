#include "terrain.hpp"

#include <algorithm>

namespace voxels {
namespace {

constexpr int sea_level = 25, road_level = 28, torches_in_chunk = 43;

/// Value noise, from -1 to 1.
float noise_at(float x, float y, float z) {
  const auto [i, j, k] = cell_at({x, y, z});
  const auto blend = [](float from, float to, float share) {
    return from + (to - from) * share * share * (3 - 2 * share);
  };
  const auto row = [&, i = i](int up, int on) { return blend(chance_at(i, up, on), chance_at(i + 1, up, on), x - i); };
  return 2 * blend(blend(row(j, k), row(j + 1, k), y - j), blend(row(j, k + 1), row(j + 1, k + 1), y - j), z - k) - 1;
}

/// The first free cell.
int ground_level(int x, int z) {
  float level = 30 + 13 * noise_at(x / 47.0f, 0, z / 47.0f) + 5 * noise_at(x / 17.0f, 9, z / 17.0f) +
                1.5f * noise_at(x / 6.0f, 5, z / 6.0f);
  const auto draw_towards = [&](float wanted, int at_x, int at_z, float radius) {
    level = std::lerp(level, wanted,
                      std::clamp(1.6f - 1.6f * std::hypot(x - at_x + 0.0f, z - at_z + 0.0f) / radius, 0.0f, 1.0f));
  };
  draw_towards(44, 52, 2, 34);
  draw_towards(road_level + 0.5f, 8, 2, 26);
  draw_towards(20, 16, -15, 15);
  return static_cast<int>(level);
}

bool is_by_road(int x, int z, int margin) {
  return x >= -6 && x <= 58 && std::abs(z) <= 1 + margin;
}

int road_level_at(int x) {
  return road_level - std::clamp((x - 22) * 3 / 5, 0, road_level - lava_level - 2);
}

bool is_cave(int x, int y, int z) {
  if (std::hypot((x - 66) / 15.0f, (y - 10) / 7.0f, z / 12.0f) < 1) return true;
  // A tunnel winds where two noises are both near 0.
  return std::abs(noise_at(x / 19.0f, y / 11.0f, z / 19.0f)) < 0.13f &&
         std::abs(noise_at(z / 23.0f + 50, y / 9.0f, x / 23.0f)) < 0.16f;
}

Block natural_block(int x, int y, int z, int ground) {
  const bool is_shore = ground <= sea_level + 1;
  if (y >= ground) {
    if (y < sea_level) return Block::water;
    return y == ground && !is_shore && chance_at(x, 1, z) < 0.12f ? Block::tuft : Block::air;
  }
  if (y > 2 && y < std::min(ground, sea_level + 12) - 5 && is_cave(x, y, z))
    return y < lava_level ? Block::lava : Block::air;
  if (y < ground - 3) return Block::stone;
  return is_shore ? Block::sand : y == ground - 1 ? Block::grass : Block::dirt;
}

void lay_road(Chunk& chunk, int x, int z) {
  const int level = road_level_at(x);
  chunk.at(x, level - 1, z) = Block::planks;
  for (int y = level; y < level + 5; ++y) chunk.at(x, y, z) = Block::air;
  if (x % 6 == 0 && z == (x % 12 == 0 ? 1 : -1)) chunk.at(x, level, z) = Block::torch;
}

void build_glasshouse(Chunk& chunk) {
  for (int x = 13; x <= 18; ++x) {
    for (int z = 4; z <= 8; ++z) {
      const int walls = (x == 13 || x == 18) + (z == 4 || z == 8);
      for (int y = 0; y < 3; ++y)
        chunk.at(x, road_level + y, z) = std::array{Block::air, Block::glass, Block::log}[walls];
      chunk.at(x, road_level - 1, z) = chunk.at(x, road_level + 3, z) = Block::planks;
    }
  }
  chunk.at(15, road_level, 4) = chunk.at(15, road_level + 1, 4) = Block::air;
  chunk.at(16, road_level, 7) = Block::torch;
}

/// It must fit in the chunk.
void plant_tree(Chunk& chunk, int x, int ground, int z) {
  const int crown = ground + 4 + static_cast<int>(3 * chance_at(x, 3, z));
  for (int place = 0; place < 125; ++place) {
    const int dx = place % 5 - 2, dy = place / 5 % 5 - 2, dz = place / 25 - 2;
    Block& block = chunk.at(x + dx, crown + dy, z + dz);
    if (dx * dx + dy * dy + dz * dz < 5 + 4 * chance_at(x + dx, dy, z + dz) && !is_cube(block)) block = Block::leaves;
  }
  for (int y = ground; y <= crown; ++y) chunk.at(x, y, z) = Block::log;
}

/// On floors, of caves for the most part.
void scatter_torches(Chunk& chunk, Column column) {
  for (int attempt = 0, placed = 0; attempt < 20000 && placed < torches_in_chunk; ++attempt) {
    const auto place = static_cast<int>(chance_at(column[0], attempt, column[1]) * chunk_side * chunk_side);
    const int x = place / chunk_side, z = place % chunk_side;
    if (is_by_road(column[0] * chunk_side + x, column[1] * chunk_side + z, 0)) continue;
    for (int y = 1; y < world_height; ++y) {
      const Block floor = chunk.at(x, y - 1, z);
      if (chunk.at(x, y, z) != Block::air || !is_opaque(floor) || floor == Block::sand ||
          (floor != Block::stone && attempt % 40 != 0))
        continue;
      chunk.at(x, y, z) = Block::torch;
      ++placed;
      break;
    }
  }
}

}  // namespace

Chunk generate(Column column) {
  Chunk chunk;
  std::vector<Cell> trees;
  for (int place = 0; place < chunk_side * chunk_side; ++place) {
    const int across = place / chunk_side, along = place % chunk_side;
    const int x = column[0] * chunk_side + across, z = column[1] * chunk_side + along, ground = ground_level(x, z);
    for (int y = 0; y <= std::max(ground, sea_level); ++y) chunk.at(x, y, z) = natural_block(x, y, z, ground);
    if (is_by_road(x, z, 0)) lay_road(chunk, x, z);
    const bool has_room = std::min(across, along) >= 2 && std::max(across, along) < chunk_side - 2;
    if (has_room && ground > sea_level + 1 && !is_by_road(x, z, 9) && chance_at(x, 2, z) < 0.012f)
      trees.push_back({x, ground, z});
  }
  for (const auto& [x, ground, z] : trees) plant_tree(chunk, x, ground, z);
  if (column == Column{0, 0}) build_glasshouse(chunk);
  if (column == Column{0, -1})
    chunk.at(8, road_level - 1, -3) = Block::lava, chunk.at(8, road_level, -3) = Block::air;  // A fire by the road.
  scatter_torches(chunk, column);
  return chunk;
}

}  // namespace voxels
