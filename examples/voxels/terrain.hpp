// The endless world of blocks. It knows nothing of drawing.
#pragma once

#include <cmath>
#include <map>
#include <vector>

#include "blocks.hpp"

namespace voxels {

inline constexpr int chunk_side = 32, world_height = 64, lava_level = 8;

/// A chunk's x and z, in chunks.
using Column = std::array<int, 2>;

inline Cell cell_at(Point point) {
  return {static_cast<int>(std::floor(point.x)), static_cast<int>(std::floor(point.y)),
          static_cast<int>(std::floor(point.z))};
}

inline Column column_of(Cell cell) {
  return {cell[0] >> 5, cell[2] >> 5};
}

inline int chunks_between(Column one, Column other) {
  return std::max(std::abs(one[0] - other[0]), std::abs(one[1] - other[1]));
}

struct Chunk {
  /// Of any x and z, which count round the chunk.
  Block& at(int x, int y, int z) { return blocks[((x & 31) * chunk_side + (z & 31)) * world_height + y]; }

  std::vector<Block> blocks = std::vector<Block>(chunk_side * chunk_side * world_height);
  bool is_edited = false;
};

/// Hills, lakes, woods and caves. From the origin a road runs along +X, down a mine, to a hall of lava.
Chunk generate(Column column);

class Terrain {
 public:
  Chunk& chunk(Column column) {
    const auto known = chunks_.find(column);
    return known != chunks_.end() ? known->second : chunks_[column] = generate(column);
  }

  Block at(Cell cell) {
    const auto [x, y, z] = cell;
    return y < 0 ? Block::stone : y >= world_height ? Block::air : chunk(column_of(cell)).at(x, y, z);
  }

  /// The lowest free cell above the first block that lies under this one.
  Cell floor_under(Cell cell) {
    while (!stops_walkers(at({cell[0], cell[1] - 1, cell[2]}))) --cell[1];
    return cell;
  }

  /// Keeps the chunks that were edited, since the rest can be made again.
  void forget_beyond(Column middle, int reach) {
    std::erase_if(chunks_,
                  [&](const auto& one) { return !one.second.is_edited && chunks_between(one.first, middle) > reach; });
  }

 private:
  std::map<Column, Chunk> chunks_;
};

}  // namespace voxels
