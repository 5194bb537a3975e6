#pragma once

#include "flat/bounce/field.hpp"

namespace rushlight::flat {

/// One channel of a Medium. `emitted` may be null.
struct MediumChannel {
  const Field &clear, &reflected, *emitted;
};

/// Carries the light of half of all directions across the rows, downwards and upwards, and leaves in `result` their
/// share of each cell's mean. It fades by a factor of e over `fade_cells`.
void sweep(const MediumChannel& medium, float fade_cells, Field& scratch, Field& result);

}  // namespace rushlight::flat
