#pragma once

#include <set>

#include "realtime/shadows/face.hpp"

namespace rushlight::realtime {

inline constexpr int smallest_tile = 16;

/// Shares out the atlas, by quartering free squares and joining them again.
class Tiles {
 public:
  explicit Tiles(int atlas_side);

  /// Gives every face the side that it wants; together these must fit. A face that gets a new tile is stale. One that
  /// wants none keeps what it has, while there is room.
  void place(std::span<Face* const> faces);
  void release(Face& face);

 private:
  bool take(Face& face);
  std::set<std::uint32_t>& free_of(int side);

  int atlas_side_;
  std::vector<std::set<std::uint32_t>> free_;  ///< Packed corners, by the logarithm of their side.
};

}  // namespace rushlight::realtime
