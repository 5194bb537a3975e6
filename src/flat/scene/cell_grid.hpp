#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <unordered_map>

#include "flat/geometry.hpp"

namespace rushlight::flat {

/// A cell in one word: its tile's slot, its turns and its flip. 0 is empty.
struct PackedCell {
  std::uint32_t bits = 0;

  static PackedCell of(Cell cell) {
    if (!cell.tile) return {};
    return {(cell.tile.index + 1) << 6 | cell.turns << 3 | cell.flip.horizontal << 2 | cell.flip.vertical << 1 |
            cell.flip.diagonal};
  }
  explicit operator bool() const { return bits != 0; }
  std::uint32_t tile() const { return (bits >> 6) - 1; }
  int turns() const { return static_cast<int>(bits >> 3 & 7); }
  Flip flip() const { return {(bits & 4) != 0, (bits & 2) != 0, (bits & 1) != 0}; }
};

/// Columns and rows from `first` to `last`, both included.
struct CellRange {
  ivec2 first{std::numeric_limits<int>::max()};
  ivec2 last{std::numeric_limits<int>::min()};

  bool empty() const { return first.x > last.x || first.y > last.y; }
};

/// An unbounded grid that stores only the chunks that were ever filled.
class CellGrid {
 public:
  PackedCell at(int column, int row) const {
    const Chunk* chunk = find(column, row);
    return chunk ? (*chunk)[place(column, row)] : PackedCell{};
  }

  void set(int column, int row, PackedCell cell) {
    if (!cell && !find(column, row)) return;
    chunks_[key(column, row)][place(column, row)] = cell;
    used_ = {glm::min(used_.first, ivec2(column, row)), glm::max(used_.last, ivec2(column, row))};
  }

  /// Holds every cell that is not empty.
  const CellRange& used() const { return used_; }

  /// Calls `visit(column, row, cell)` for the filled cells of a range, row by row.
  template <class Visit>
  void for_each(const CellRange& range, Visit&& visit) const {
    for (int row = range.first.y; row <= range.last.y; ++row) {
      for (int column = range.first.x; column <= range.last.x;) {
        const int end = std::min(column | (side - 1), range.last.x) + 1;
        const Chunk* chunk = find(column, row);
        for (; chunk && column < end; ++column) {
          if (const PackedCell cell = (*chunk)[place(column, row)]) visit(column, row, cell);
        }
        column = end;
      }
    }
  }

  /// Calls `visit(cell)` for every filled cell, in no order.
  template <class Visit>
  void for_each(Visit&& visit) const {
    for (const auto& [key, chunk] : chunks_) {
      for (const PackedCell cell : chunk) {
        if (cell) visit(cell);
      }
    }
  }

 private:
  static constexpr int side_bits = 4, side = 1 << side_bits;
  using Chunk = std::array<PackedCell, side * side>;

  static std::uint64_t key(int column, int row) {
    return std::uint64_t{static_cast<std::uint32_t>(row >> side_bits)} << 32 |
           static_cast<std::uint32_t>(column >> side_bits);
  }
  static int place(int column, int row) { return (row & (side - 1)) * side + (column & (side - 1)); }
  const Chunk* find(int column, int row) const {
    const auto found = chunks_.find(key(column, row));
    return found == chunks_.end() ? nullptr : &found->second;
  }

  std::unordered_map<std::uint64_t, Chunk> chunks_;
  CellRange used_;
};

}  // namespace rushlight::flat
