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
  for (std::vector<int>& row : crossings_) row.reserve(std::bit_ceil(edges.size()));
}

void WallRasterizer::fill(const EdgeList& edges, int band, std::span<BlockMask> blocks) {
  std::ranges::fill(blocks, BlockMask{});
  for (std::vector<int>& row : crossings_) row.clear();
  const int top = band * block_side, width = static_cast<int>(blocks.size()) * block_side;
  const float far = std::numeric_limits<float>::max();
  edges.for_each_near({{-far, top}, {far, top + block_side}}, [&](const Edge& edge) {
    if (edge.from.y == edge.to.y || !edges.caster(edge.caster).wall) return;
    const bool enters = edge.to.y < edge.from.y;
    const vec2 outwards(enters ? -wall_rounding : wall_rounding, 0);
    const vec2 upper = (enters ? edge.to : edge.from) + outwards, lower = (enters ? edge.from : edge.to) + outwards;
    const float slope = (lower.x - upper.x) / std::max(lower.y - upper.y, 1e-20f);
    const int end = std::min(first_pixel_from(lower.y), top + block_side);
    for (int y = std::max(first_pixel_from(upper.y), top); y < end; ++y) {
      const int x = first_pixel_from(upper.x + (static_cast<float>(y) + 0.5f - upper.y) * slope);
      crossings_[y - top].push_back(std::clamp(x, 0, width) * 2 + enters);
    }
  });
  for (int row = 0; row < block_side; ++row) {
    std::ranges::sort(crossings_[row]);
    int winding = 0, from = 0;
    for (const int crossing : crossings_[row]) {
      if (winding != 0) mark(blocks, row, from, crossing / 2);
      winding += crossing % 2 == 1 ? 1 : -1;
      from = crossing / 2;
    }
  }
}

}  // namespace rushlight::flat
