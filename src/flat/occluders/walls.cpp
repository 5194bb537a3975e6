#include "flat/occluders/walls.hpp"

#include <bit>

namespace rushlight::flat {
namespace {

/// In pixels. A pixel whose centre lies on a side counts as wall: a shadow may round it in, and leave a black speck.
constexpr float wall_rounding = 1.0f / 1024;

void mark(std::span<BlockMask> blocks, int row, int from, int to) {
  for (int block = from / block_side; block * block_side < to; ++block) {
    const int first = std::max(from - block * block_side, 0), end = std::min(to - block * block_side, block_side);
    blocks[block].rows[row] |= (1u << end) - (1u << first);
  }
}

}  // namespace

void WallRasterizer::reserve(const EdgeList& edges) {
  sides_.reserve(std::bit_ceil(edges.size()));
  crossings_.reserve(std::bit_ceil(edges.size()));
}

void WallRasterizer::fill(const EdgeList& edges, int band, std::span<BlockMask> blocks) {
  std::ranges::fill(blocks, BlockMask{});
  sides_.clear();
  const int top = band * block_side;
  const float far = std::numeric_limits<float>::max();
  std::uint32_t changed_rows = 0;
  edges.for_each_near({{-far, top + 0.5f}, {far, top + block_side - 0.5f}}, [&](const Edge& edge) {
    if (edge.from.y == edge.to.y || !edges.caster(edge.caster).wall) return;
    const bool enters = edge.to.y < edge.from.y;
    const vec2 outwards(enters ? -wall_rounding : wall_rounding, 0);
    const vec2 upper = (enters ? edge.to : edge.from) + outwards, lower = (enters ? edge.from : edge.to) + outwards;
    const float slope = (lower.x - upper.x) / std::max(lower.y - upper.y, 1e-20f);
    const int first = std::max(first_pixel_from(upper.y) - top, 0),
              end = std::min(first_pixel_from(lower.y) - top, block_side);
    if (first >= end) return;
    sides_.push_back({upper, slope, first, end, enters});
    changed_rows |= slope == 0 ? 1u << first | 1u << end : (2u << end) - (1u << first);
  });
  // Most rows of a tile map are like the one above.
  for (changed_rows &= (1u << block_side) - 1; changed_rows != 0;) {
    const int row = std::countr_zero(changed_rows);
    changed_rows &= changed_rows - 1;
    const int end = std::min(std::countr_zero(changed_rows), block_side);
    fill_row(top, row, blocks);
    if (end == row + 1) continue;
    for (BlockMask& block : blocks) {
      if (block.rows[row] != 0) std::fill(block.rows.begin() + row + 1, block.rows.begin() + end, block.rows[row]);
    }
  }
}

void WallRasterizer::fill_row(int top, int row, std::span<BlockMask> blocks) {
  const int width = static_cast<int>(blocks.size()) * block_side;
  crossings_.clear();
  for (const Side& side : sides_) {
    if (row < side.first_row || row >= side.end_row) continue;
    const int x = first_pixel_from(side.upper.x + (static_cast<float>(top + row) + 0.5f - side.upper.y) * side.slope);
    crossings_.push_back(std::clamp(x, 0, width) * 2 + side.enters);
  }
  std::ranges::sort(crossings_);
  int winding = 0, from = 0;
  for (const int crossing : crossings_) {
    if (winding != 0) mark(blocks, row, from, crossing / 2);
    winding += crossing % 2 == 1 ? 1 : -1;
    from = crossing / 2;
  }
}

}  // namespace rushlight::flat
