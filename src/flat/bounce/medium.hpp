#pragma once

#include "flat/bounce/field.hpp"

namespace rushlight::flat {

/// The grid that light crosses. A ray that enters a cell with `light` leaves it with
/// `clear * mix(reflected, light, kept) + emitted`, where `kept` falls with the length of its way through.
/// A cell that is not clear at all gives off `reflected` too.
struct Medium {
  Field clear;
  std::array<Field, 3> reflected, emitted;
  bool emits = false;  ///< If not, `emitted` is not used.
};

/// A block of the frame, with its direct light.
struct LitBlock {
  const ArtPlanes& art;
  const BlockLight& light;
  const BlockMask& walls;
  ivec2 corner;
};

/// Fills in the medium's cells that lie under a block, from `cell` on. `open` is 1 outside walls, and 0 in walls and in
/// its margin.
void gather_cells(const LitBlock& block, const Field& open, const Look& look, ivec2 cell, Medium& medium);

}  // namespace rushlight::flat
