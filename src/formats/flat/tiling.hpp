#pragma once

#include <compare>

#include "rushlight/flat/art.hpp"

namespace rushlight::flat {

/// How part of a sheet fills a rectangle: its borders stay at the edges, and what lies between them repeats.
struct Tiling {
  /// Along one axis, in texels.
  struct Axis {
    int start = 0, length = 1;  ///< Of the part.
    int filled = 1;             ///< The rectangle's length.
    int first_border = 0, last_border = 0;
    int shift = 0;  ///< Moves what repeats.

    auto operator<=>(const Axis&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 sees a 0 in it.
  };

  Axis x, y;

  auto operator<=>(const Tiling&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// Where the part overhangs the sheet, it is clear.
Sheet tile_sheet(const Sheet& source, const Tiling& tiling);

}  // namespace rushlight::flat
