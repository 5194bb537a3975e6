#include "flat/bounce/bounce.hpp"

#include <bit>

#include "flat/bounce/sweep.hpp"
#include "flat/bounce/upsample.hpp"

namespace rushlight::flat {

Rect Bounce::cells_over(Rect view) {
  const auto length = [](int pixels) { return (divide_up(pixels - 1, cell_side) + 1) * cell_side; };
  return {view.x & -cell_side, view.y & -cell_side, length(view.width), length(view.height)};
}

void Bounce::start(Rect view, const ArtPlanes& art, const LitFrame& frame, const EdgeList& edges, const Look& look) {
  const Rect pixels = cells_over(view);
  const ivec2 cells = ivec2(pixels.width, pixels.height) / cell_side;
  corner_ = {pixels.x, pixels.y};
  Medium& medium = media_[0];
  medium.emits = look.emission_glow > 0 && !art.emission.empty();
  for (Field& field : medium.reflected) field.resize(cells);
  for (Field& field : medium.emitted) field.resize(medium.emits ? cells : ivec2(0));
  medium.clear.resize(medium.emits ? cells : ivec2(0));

  // A cell is solid if its middle lies in a wall, or if a wall's side runs through it: a thin wall has no middle.
  open_.resize(cells);
  open_.fill(1);
  mark_wall_middles(frame);
  mark_wall_sides(edges);
}

void Bounce::mark_wall_middles(const LitFrame& frame) {
  const ivec2 cells = open_.size();
  for (int row = 0; row < cells.y; ++row) {
    const int y = corner_.y + row * cell_side + cell_side / 2;
    const BlockMask* const blocks = &frame.walls[static_cast<std::size_t>(y / block_side) * frame.columns];
    for (int block = 0; block < frame.columns; ++block) {
      for (std::uint32_t middles = blocks[block].rows[y % block_side] & 0x4444; middles != 0; middles &= middles - 1) {
        open_[row][block * block_cells + std::countr_zero(middles) / cell_side - corner_.x / cell_side] = 0;
      }
    }
  }
}

void Bounce::mark_wall_sides(const EdgeList& edges) {
  const ivec2 cells = open_.size();
  edges.for_each_near({corner_, corner_ + cells * cell_side}, [&](const Edge& edge) {
    if (!edges.caster(edge.caster).wall) return;
    const vec2 along = edge.to - edge.from, unit = along / nonzero_length(along);
    constexpr float inset_pixels = 1.0f / 64;  // So that a side on the line between two cells marks the inner one.
    // In cells, just inside the wall and just short of its ends.
    const auto place = [&](vec2 point, float inwards) {
      return (point - vec2(corner_) + (vec2(-unit.y, unit.x) + unit * inwards) * inset_pixels) / float{cell_side};
    };
    vec2 upper = place(edge.from, 1), lower = place(edge.to, -1);
    if (upper.y > lower.y) std::swap(upper, lower);
    const float slope = (lower.x - upper.x) / std::max(lower.y - upper.y, 1e-9f);
    for (int row = std::max(floor_to_int(upper.y), 0); row <= std::min(floor_to_int(lower.y), cells.y - 1); ++row) {
      const float top = static_cast<float>(row) - upper.y;
      const float enters = upper.x + std::max(top, 0.0f) * slope;
      const float leaves = upper.y + top + 1 > lower.y ? lower.x : upper.x + (top + 1) * slope;
      const int right = std::min(floor_to_int(std::max(enters, leaves)), cells.x - 1);
      for (int column = std::max(floor_to_int(std::min(enters, leaves)), 0); column <= right; ++column) {
        open_[row][column] = 0;
      }
    }
  });
}

void Bounce::solve(const Look& look, ThreadPool& threads) {
  const Medium& medium = media_[0];
  Medium& turned = media_[1];
  const Field& clear = medium.emits ? medium.clear : open_;
  transpose(clear, turned.clear);
  threads.for_each(3 * 2, [&](int task, int) {
    const int c = task / 2, axis = task % 2;
    if (axis == 1) transpose(medium.reflected[c], turned.reflected[c]);
    if (axis == 1 && medium.emits) transpose(medium.emitted[c], turned.emitted[c]);
    auto& [scratch, result] = sweeps_[c][axis];
    sweep({axis == 0 ? clear : turned.clear, media_[axis].reflected[c],
           medium.emits ? &media_[axis].emitted[c] : nullptr},
          look.bounce_distance / cell_side, scratch, result);
    if (axis == 1) transpose(result, light_[c]);
  });
  threads.for_each(3, [&](int c, int) {
    sum_and_fill_walls(sweeps_[c][0].result, open_, light_[c]);
    light_[c].extend();
  });
}

void Bounce::add_to(BlockLight& block, ivec2 corner) const {
  if (!block.has_direct) block.direct = {};
  block.has_direct = true;
  for (int c = 0; c < 3; ++c) add_upsampled(light_[c], cell_at(corner), block.direct[c]);
}

}  // namespace rushlight::flat
