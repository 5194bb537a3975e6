#pragma once

#include <array>
#include <memory>
#include <vector>

#include "core/math.hpp"
#include "rushlight/billboards.hpp"

namespace rushlight {

inline constexpr std::size_t most_billboards = 1 << 22;

/// The arrays of a set of billboards, one after another, as floats.
struct BillboardValues {
  /// In the order of BillboardArrays.
  enum Array { positions, sizes, colors, opacities, emissions, rotations, stretches, frames, array_count };

  /// Empty if it was not given.
  std::span<const float> of(Array array) const {
    return std::span(floats).subspan(starts[array], starts[array + 1] - starts[array]);
  }

  std::size_t count = 0;
  dvec3 origin{0};  ///< That the positions count from.
  Aabb bounds;      ///< Of the positions, in the world.
  std::array<std::uint32_t, array_count + 1> starts{};
  std::vector<float> floats;
};

struct BillboardsRecord {
  Billboards billboards;
  std::shared_ptr<const BillboardValues> values;  ///< Shared with snapshots. It is never null.
};

}  // namespace rushlight
