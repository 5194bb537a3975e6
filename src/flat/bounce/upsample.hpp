#pragma once

#include "flat/bounce/sweep.hpp"

namespace rushlight::flat {

/// The pixels along a cell of a coarse Field.
inline constexpr int cell_side = 4;

/// Adds a field to the block that lies at `corner` pixels within it, blended between the centres of its cells.
void add_upsampled(const Field& field, ivec2 corner, BlockValues& sums);

}  // namespace rushlight::flat
