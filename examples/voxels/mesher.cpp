// Greedy meshing: like faces that lie side by side become one quad, which repeats its tile of the atlas.
#include "mesher.hpp"

#include <algorithm>

namespace voxels {
namespace {

using Corner = std::array<float, 3>;

constexpr Cell chunk_size{chunk_side, world_height, chunk_side};
/// For the faces on each axis, the axes along which a tile's width and height run.
constexpr int width_axes[] = {2, 0, 0}, height_axes[] = {1, 2, 1};

/// The corners go from the tile's bottom left to its bottom right and up. `repeats` counts tiles.
void add_quad(Mesh& mesh, const std::array<Corner, 4>& corners, bool is_flipped, Tile tile, Vec2 repeats = {1, 1}) {
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  const int column = static_cast<int>(tile) % tiles_across, row = static_cast<int>(tile) / tiles_across;
  for (const auto& [x, y, z] : corners) mesh.positions.push_back({x, y, z});
  for (const auto& [u, v] : {Vec2{0, 1}, {1, 1}, {1, 0}, {0, 0}})
    mesh.uvs[0].push_back({(column + u * repeats.x) / tiles_across, (row + v * repeats.y) / tiles_across});
  for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3})
    mesh.indices.push_back(first + (is_flipped ? 3 - corner : corner));
}

/// A side of the box from `low` to `high`.
void add_face(Mesh& mesh, Corner low, Corner high, int axis, bool is_positive, Tile tile, Vec2 repeats) {
  low[axis] = high[axis] = is_positive ? high[axis] : low[axis];
  Corner right = low, up = low;
  right[width_axes[axis]] = high[width_axes[axis]];
  up[height_axes[axis]] = high[height_axes[axis]];
  add_quad(mesh, {low, right, high, up}, is_positive != (axis == 2), tile, repeats);
}

/// A chunk's blocks, with those that touch it.
class Neighbourhood {
 public:
  Neighbourhood(Terrain& terrain, Column column) {
    for (int x = -1; x <= chunk_side; ++x) {
      for (int z = -1; z <= chunk_side; ++z) {
        const Cell foot{column[0] * chunk_side + x, 0, column[1] * chunk_side + z};
        Block* first = &blocks_[place_of({x, 0, z})];
        std::copy_n(&terrain.chunk(column_of(foot)).at(x, 0, z), world_height, first);
        first[-1] = Block::stone;
      }
    }
  }

  static constexpr Cell strides{(chunk_side + 2) * (world_height + 2), 1, world_height + 2};
  static int place_of(Cell cell) { return (cell[0] + 1) * strides[0] + cell[1] + 1 + (cell[2] + 1) * strides[2]; }
  const Block* at(Cell cell) const { return &blocks_[place_of(cell)]; }

 private:
  std::vector<Block> blocks_ = std::vector<Block>((chunk_side + 2) * strides[0]);
};

/// Joins the faces of one slice through the chunk. `faces` has the block that shows in each place, or air.
void add_slice(ChunkShape& shape, std::vector<Block>& faces, int axis, bool is_positive, int depth) {
  const int across = width_axes[axis], up = height_axes[axis], width = chunk_size[across];
  for (int place = 0; place < width * chunk_size[up]; ++place) {
    const Block block = faces[place];
    if (block == Block::air) continue;
    const int u = place % width, v = place / width;
    int wide = 1, tall = 1;
    while (u + wide < width && faces[place + wide] == block) ++wide;
    const auto row = [&](int above) { return faces.begin() + place + above * width; };
    while (v + tall < chunk_size[up] && std::count(row(tall), row(tall) + wide, block) == wide) ++tall;
    for (int above = 0; above < tall; ++above) std::fill_n(row(above), wide, Block::air);

    // Quads that meet with no corner in common would leave cracks, so they overlap a little.
    const float overlap = is_opaque(block) ? 1e-3f : 0;
    Corner low, high;
    low[axis] = depth, low[across] = u - overlap, low[up] = v - overlap;
    high[axis] = depth + 1, high[across] = u + wide + overlap, high[up] = v + tall + overlap;
    const Look& look = look_of(block);
    add_face(shape.meshes[look.surface], low, high, axis, is_positive,
             axis != 1     ? look.side
             : is_positive ? look.top
                           : look.bottom,
             {1.0f * wide, 1.0f * tall});
  }
}

void add_cubes(ChunkShape& shape, const Neighbourhood& blocks, int axis, bool is_positive) {
  const int across = width_axes[axis], up = height_axes[axis];
  const int outwards = is_positive ? blocks.strides[axis] : -blocks.strides[axis], step = blocks.strides[across];
  std::vector<Block> faces(chunk_size[across] * chunk_size[up]);
  for (Cell cell{}; cell[axis] < chunk_size[axis]; ++cell[axis]) {
    Block* face = faces.data();
    for (cell[up] = 0; cell[up] < chunk_size[up]; ++cell[up]) {
      const Block* block = blocks.at(cell);
      for (int left = chunk_size[across]; left > 0; --left, block += step) {
        // Where two kinds of block meet, the later kind has the face.
        const bool shows = *block > block[outwards] && is_cube(*block) && !is_opaque(block[outwards]);
        *face++ = shows ? *block : Block::air;
      }
    }
    add_slice(shape, faces, axis, is_positive, cell[axis]);
  }
}

void add_torch(ChunkShape& shape, float x, float y, float z) {
  const auto add_post = [&](Surface surface, float from, float to, float half, Tile tile) {
    for (int side = 0; side < 6; ++side) {
      add_face(shape.meshes[surface], {x + 0.5f - half, y + from, z + 0.5f - half},
               {x + 0.5f + half, y + to, z + 0.5f + half}, side / 2, side % 2 == 1, tile, {2 * half, to - from});
    }
  };
  add_post(solid, 0, flame_height - 0.16f, 0.04f, Tile::bark);
  add_post(flame, flame_height - 0.16f, flame_height + 0.02f, 0.06f, Tile::lava);
}

void add_tuft(ChunkShape& shape, float x, float y, float z) {
  for (const auto& [near, far] : {Vec2{z + 0.15f, z + 0.85f}, {z + 0.85f, z + 0.15f}}) {
    add_quad(shape.meshes[foliage],
             {{{x + 0.15f, y, near}, {x + 0.85f, y, far}, {x + 0.85f, y + 0.9f, far}, {x + 0.15f, y + 0.9f, near}}},
             false, Tile::tuft);
  }
}

}  // namespace

ChunkShape mesh_chunk(Terrain& terrain, Column column) {
  const Neighbourhood blocks(terrain, column);
  ChunkShape shape;
  for (int side = 0; side < 6; ++side) add_cubes(shape, blocks, side / 2, side % 2 == 1);
  for (int place = 0; place < chunk_side * chunk_side; ++place) {
    const int x = place / chunk_side, z = place % chunk_side;
    const Block* pile = blocks.at({x, 0, z});
    for (int y = 0; y < world_height; ++y) {
      if (pile[y] == Block::tuft) add_tuft(shape, x, y, z);
      // A pool smokes only here and there.
      if (pile[y] == Block::lava && pile[y + 1] == Block::air && (y >= lava_level || chance_at(x, y, z) < 0.015f))
        shape.vents.push_back({column[0] * chunk_side + x, y, column[1] * chunk_side + z});
      if (pile[y] != Block::torch) continue;
      add_torch(shape, x, y, z);
      shape.torches.insert({x, y, z});
    }
  }
  return shape;
}

}  // namespace voxels
