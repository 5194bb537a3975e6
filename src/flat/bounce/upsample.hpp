#pragma once

#include "flat/bounce/field.hpp"

namespace rushlight::flat {

/// Adds `more` to `light`. A solid cell then takes the mean of the open cells round it, so that the floor does not
/// darken towards a wall. `open` is 1 or 0, and 0 in its margin.
void sum_and_fill_walls(const Field& more, const Field& open, Field& light);

/// Adds the block of a field that starts at `cell`, blended between the centres of its cells.
/// It reads one cell more all round.
void add_upsampled(const Field& field, ivec2 cell, BlockValues& sums);

}  // namespace rushlight::flat
