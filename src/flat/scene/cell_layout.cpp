#include "flat/scene/cell_layout.hpp"

namespace rushlight::flat {
namespace {

ivec2 floor_each(vec2 point) {
  return {floor_to_int(point.x), floor_to_int(point.y)};
}

}  // namespace

CellLayout::CellLayout(Size cell_size, const Grid& grid)
    : grid_(grid), size_(cell_size.width, cell_size.height), pitch_(size_) {
  if (grid.orientation != Orientation::hexagonal) grid_.hex_side = 0;
  if (orthogonal()) return;
  if (grid.orientation == Orientation::isometric) {
    grid_.stagger_even = false;
  } else {
    // As in Tiled, every corner lies on a whole pixel, which may cost the cell one.
    along_ = grid.stagger_columns ? 0 : 1;
    vec2 straight(0);
    straight[along_] = static_cast<float>(grid_.hex_side);
    size_ = glm::trunc((size_ - straight) * 0.5f) * 2.0f + straight;
  }
  pitch_ = size_ * 0.5f;
  pitch_[along_] += static_cast<float>(grid_.hex_side) / 2;
}

ivec2 CellLayout::doubled(ivec2 cell) const {
  if (grid_.orientation == Orientation::isometric) return {cell.x - cell.y, cell.x + cell.y};
  cell[1 - along_] = 2 * cell[1 - along_] + ((cell[along_] + grid_.stagger_even) & 1);
  return cell;
}

ivec2 CellLayout::cell_of(ivec2 node) const {
  if (grid_.orientation == Orientation::isometric) return ivec2(node.y + node.x, node.y - node.x) / 2;
  if (!orthogonal()) node[1 - along_] >>= 1;
  return node;
}

vec2 CellLayout::art_corner(ivec2 cell) const {
  const vec2 corner = top_left(node_of(cell)) + vec2(0, size_.y);
  return orthogonal() ? corner : vec2(std::ceil(corner.x), std::floor(corner.y));
}

ivec2 CellLayout::cell_at(vec2 point) const {
  const vec2 place = point / pitch_;
  ivec2 node = floor_each(place);
  if (orthogonal()) return node;
  // The point lies in this cell, unless it is beyond one of the two slanted sides with which the cell starts.
  const int across = 1 - along_;
  node[across] -= (node.x + node.y + grid_.stagger_even) & 1;
  const float aside = place[across] - static_cast<float>(node[across] + 1);
  if (point[along_] - top_left(node)[along_] < std::abs(aside) * (size_ - pitch_)[along_]) {
    node[across] += aside < 0 ? -1 : 1;
    --node[along_];
  }
  return cell_of(node);
}

CellRange CellLayout::covering(const Box& box) const {
  if (orthogonal()) return {floor_each(box.min / pitch_), floor_each(box.max / pitch_)};
  vec2 first = (box.min - size_ - 1.0f) / pitch_, last = (box.max + 1.0f) / pitch_;
  if (grid_.orientation == Orientation::isometric) {
    return {floor_each(vec2(first.y + first.x, first.y - last.x) * 0.5f),
            floor_each(vec2(last.y + last.x, last.y - first.x) * 0.5f)};
  }
  first[1 - along_] /= 2;
  last[1 - along_] /= 2;
  return {floor_each(first), floor_each(last)};
}

Box CellLayout::bounds(const CellRange& range) const {
  if (range.empty()) return {vec2(0), vec2(0)};
  Box box;
  // The second row or column may be the one that is shifted.
  const ivec2 second = glm::min(range.first + 1, range.last);
  for (const int column : {range.first.x, second.x, range.last.x}) {
    for (const int row : {range.first.y, second.y, range.last.y}) {
      const vec2 corner = top_left(node_of({column, row}));
      box.grow(corner);
      box.grow(corner + size_);
    }
  }
  return box;
}

std::array<CellLayout::Side, 6> CellLayout::sides() const {
  // For rows. Columns have the mirror image of this, about the diagonal.
  const float width = size_[1 - along_], height = size_[along_], low = pitch_[along_], high = height - low;
  const vec2 corners[] = {{width / 2, 0}, {width, high}, {width, low}, {width / 2, height}, {0, low}, {0, high}};
  const ivec2 neighbours[] = {{1, -1}, {2, 0}, {1, 1}, {-1, 1}, {-2, 0}, {-1, -1}};
  std::array<Side, 6> sides{};
  for (std::size_t at = 0; at < sides.size(); ++at) {
    const vec2 from = corners[at], to = corners[(at + 1) % sides.size()];
    const ivec2 step = neighbours[at];
    sides[at] = along_ == 1 ? Side{{from, to}, step} : Side{{{to.y, to.x}, {from.y, from.x}}, {step.y, step.x}};
  }
  return sides;
}

}  // namespace rushlight::flat
