#include "flat/bounce/bounce.hpp"

#include <utility>

namespace rushlight::flat {

void Bounce::solve(const ArtPlanes& art, const LitFrame& frame, const EdgeList& edges, const Look& look, ivec2 origin,
                   ThreadPool& threads) {
  phase_ = origin & (cell_side - 1);
  // One size at any phase, so that scrolling allocates nothing.
  cells_ = {divide_up(art.size.width - 1, cell_side) + 1, divide_up(art.size.height - 1, cell_side) + 1};
  solid_.resize(cells_);
  for (Field& field : media_[0]) field.resize(cells_);
  for (Field& field : light_) field.resize(cells_);

  mark_walls(frame, edges, art.size);
  threads.for_each(cells_.y, [&](int row, int) { gather_row(art, frame, look, row); });
  threads.for_each(field_count, [&](int field, int) { media_[1][field].transpose(media_[0][field]); });
  constexpr int channels = 3, ways = 4;
  threads.for_each(channels * ways, [&](int task, int) {
    const int c = task / ways, way = task % ways;
    const auto& medium = media_[way / 2];
    sweep({medium[clear_field], medium[reflected_fields + c], medium[emitted_fields + c]}, way % 2 == 0,
          look.bounce_distance / cell_side, sweeps_[c][way].scratch, sweeps_[c][way].result);
  });
  threads.for_each(cells_.y, [&](int row, int) { sum_row(row); });
}

// A cell is solid if its middle lies in a wall, or if a wall's side runs through it: a thin wall has no middle.
void Bounce::mark_walls(const LitFrame& frame, const EdgeList& edges, Size size) {
  const ivec2 last(size.width - 1, size.height - 1);
  for (int row = 0; row < cells_.y; ++row) {
    for (int column = 0; column < cells_.x; ++column) {
      const ivec2 middle = glm::clamp(ivec2(column, row) * cell_side + cell_side / 2 - phase_, ivec2(0), last);
      solid_[row][column] = frame.in_wall(middle.x, middle.y);
    }
  }
  edges.for_each_near({-phase_, cells_ * cell_side - phase_}, [&](const Edge& edge) {
    if (!edges.caster(edge.caster).wall) return;
    const vec2 along = edge.to - edge.from, unit = along / nonzero_length(along);
    constexpr float inset_pixels = 1.0f / 64;  // So that a side on the line between two cells marks the inner one.
    // In cells, just inside the wall and just short of its ends.
    const auto place = [&](vec2 point, float inwards) {
      return (point + vec2(phase_) + (vec2(-unit.y, unit.x) + unit * inwards) * inset_pixels) / float{cell_side};
    };
    vec2 upper = place(edge.from, 1), lower = place(edge.to, -1);
    if (upper.y > lower.y) std::swap(upper, lower);
    const float slope = (lower.x - upper.x) / std::max(lower.y - upper.y, 1e-9f);
    for (int row = std::max(floor_to_int(upper.y), 0); row <= std::min(floor_to_int(lower.y), cells_.y - 1); ++row) {
      const float top = static_cast<float>(row) - upper.y;
      const float enters = upper.x + std::max(top, 0.0f) * slope;
      const float leaves = upper.y + top + 1 > lower.y ? lower.x : upper.x + (top + 1) * slope;
      const int right = std::min(floor_to_int(std::max(enters, leaves)), cells_.x - 1);
      for (int column = std::max(floor_to_int(std::min(enters, leaves)), 0); column <= right; ++column) {
        solid_[row][column] = 1;
      }
    }
  });
}

void Bounce::gather_row(const ArtPlanes& art, const LitFrame& frame, const Look& look, int row) {
  const std::array<float, 256>& linear = linear_of_bytes();
  const auto color_of = [&](std::uint32_t packed) {
    return vec3(linear[channel(packed, 0)], linear[channel(packed, 1)], linear[channel(packed, 2)]);
  };
  const ivec2 last(art.size.width - 1, art.size.height - 1);
  for (int column = 0; column < cells_.x; ++column) {
    const auto pixel = [&](int x, int y) {
      return ivec2(std::clamp(column * cell_side + x - phase_.x, 0, last.x),
                   std::clamp(row * cell_side + y - phase_.y, 0, last.y));
    };
    const bool solid = !open(column, row);
    // A wall that is one cell thick would shine out of its dark side.
    const bool thin =
        solid && ((open(column - 1, row) && open(column + 1, row)) || (open(column, row - 1) && open(column, row + 1)));
    vec3 reflected(0), emitted(0);
    float clear = 1;
    if (look.bounce > 0 && !thin) {
      // One pixel from each row and column is enough for light this blurred.
      for (int y = 0; y < cell_side; ++y) {
        constexpr int rook_columns[cell_side] = {1, 3, 0, 2};
        const ivec2 at = pixel(rook_columns[y], y);
        if (solid && !frame.in_wall(at.x, at.y)) continue;
        reflected += color_of(art.color.row(at.y)[at.x]) * frame.direct(at.x, at.y);
      }
      reflected *= look.bounce / cell_side;
    }
    if (look.emission_glow > 0 && !art.emission.empty()) {
      constexpr float share = 1.0f / (cell_side * cell_side);
      for (int index = 0; index < cell_side * cell_side; ++index) {
        const ivec2 at = pixel(index % cell_side, index / cell_side);
        const std::uint32_t emission = art.emission.row(at.y)[at.x];
        if (emission == 0) continue;
        emitted += color_of(emission) * (share * look.emission_glow * look.emission_scale);
        clear -= share;
      }
    }
    if (solid) emitted += std::exchange(reflected, vec3(0));
    media_[0][clear_field][row][column] = solid ? 0 : clear;
    for (int c = 0; c < 3; ++c) {
      media_[0][reflected_fields + c][row][column] = reflected[c];
      media_[0][emitted_fields + c][row][column] = emitted[c];
    }
  }
}

// A solid cell takes the light of the open cells round it, so that the floor does not darken towards a wall.
void Bounce::sum_row(int row) {
  const auto light_at = [&](int x, int y) {
    vec3 sum;
    for (int c = 0; c < 3; ++c) {
      const auto& [down, up, right, left] = sweeps_[c];
      sum[c] = down.result[y][x] + up.result[y][x] + right.result[x][y] + left.result[x][y];
    }
    return sum;
  };
  for (int column = 0; column < cells_.x; ++column) {
    const int reach = open(column, row) ? 0 : 1;
    vec3 sum(0);
    float count = 0;
    for (int y = row - reach; y <= row + reach; ++y) {
      for (int x = column - reach; x <= column + reach; ++x) {
        if (!open(x, y)) continue;
        sum += light_at(x, y);
        ++count;
      }
    }
    if (count > 1) sum /= count;
    for (int c = 0; c < 3; ++c) light_[c][row][column] = sum[c];
  }
}

void Bounce::add_to(BlockLight& block, ivec2 corner) const {
  if (!block.has_direct) block.direct = {};
  block.has_direct = true;
  for (int c = 0; c < 3; ++c) add_upsampled(light_[c], corner + phase_, block.direct[c]);
}

}  // namespace rushlight::flat
